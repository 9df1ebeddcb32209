ritedap::model! {
    pub lts parcel {
        action send_by_air, send_by_sea, track_flight;
        #[risk(9)] action track_vessel;
        state desk, in_air, at_sea;
        start -> desk;
        desk -[send_by_air]-> in_air;
        in_air -[track_flight]-> in_air;
        desk -[send_by_sea]-> at_sea;
        at_sea -[track_vessel]-> at_sea;
    }
}
