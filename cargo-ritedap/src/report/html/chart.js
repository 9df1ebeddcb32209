// Lets a reader explore the chart.
