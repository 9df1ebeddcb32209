ritedap::model! {
    pub lts tray {
        action add_sheet, staple;
        state loading, bound;
        var sheets: 0..=3 = 0;
        start -> loading;
        bound -> end;
        loading -[add_sheet => sheets += 1]-> loading;
        loading -[staple if sheets == 3]-> bound;
    }
}
