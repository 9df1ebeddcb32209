//! A model whose every text would do harm if it were read as markup.

ritedap::model! {
    /// </script><img src=x onerror="alert(1)"> **bold** | [link](x)
    lts labels {
        /// </script><script>alert(2)</script>
        #[risk(5)] #[covers("</script>", "\"R\" & 'S' | *T*", "要件-1")]
        action 支払う;
        /// ``` "quoted"
        action cancel;
        /// 注文を待つ </svg>
        state idle;
        /// "it's" <b>paid</b>
        state paid;

        start -> idle;
        #[output("</script>\"完了\"")]
        idle -[支払う]-> paid;
        idle -[cancel]-> idle;
        paid -[cancel]-> idle;
    }
}
