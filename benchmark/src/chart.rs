//! A bar chart of how many times as fast as DXC each kind of build is, as SVG.

pub struct Row {
    pub name: &'static str,
    pub jobs: usize,
    /// For hlslc and for DXC.
    pub seconds: [f64; 2],
}

const WIDTH: f64 = 720.0;
const LEFT: f64 = 190.0;
const LONGEST_BAR: f64 = 340.0;
const TOP: usize = 40;
const ROW_HEIGHT: usize = 28;

pub fn draw(rows: &[Row]) -> String {
    let ratio = |row: &Row| row.seconds[1] / row.seconds[0];
    let best = rows.iter().map(ratio).fold(1.0, f64::max);
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{WIDTH}' height='{}' font-family='sans-serif' font-size='12'>\n\
         <rect width='100%' height='100%' fill='white'/>\n\
         <text x='{LEFT}' y='24' font-size='14' font-weight='bold'>Times as fast as DXC's library, on one thread</text>\n",
        TOP + ROW_HEIGHT * rows.len() + 6
    );
    for (row @ Row { name, jobs, seconds: [ours, theirs] }, top) in rows.iter().zip((TOP..).step_by(ROW_HEIGHT)) {
        let (length, baseline) = (LONGEST_BAR * ratio(row) / best, top + 14);
        svg += &format!(
            "<text x='{}' y='{baseline}' text-anchor='end'>{name} ({jobs} jobs)</text>\n\
             <rect x='{LEFT}' y='{top}' width='{length:.1}' height='20' fill='#d9480f'/>\n\
             <text x='{:.1}' y='{baseline}'>{:.0}x: {ours:.1} s against {theirs:.0} s</text>\n",
            LEFT - 8.0,
            LEFT + length + 5.0,
            ratio(row)
        );
    }
    svg + "</svg>\n"
}
