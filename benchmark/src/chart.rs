//! A bar chart of compile times, as SVG.

use crate::speed::Row;

const WIDTH: f64 = 720.0;
const LEFT: f64 = 170.0;
const LONGEST_BAR: f64 = 430.0;
const TOP: usize = 40;
const ROW_HEIGHT: usize = 38;

pub fn draw(rows: &[Row]) -> String {
    let slowest = rows.iter().flat_map(|row| row.milliseconds).fold(f64::MIN_POSITIVE, f64::max);
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{WIDTH}' height='{}' font-family='sans-serif' font-size='12'>\n\
         <rect width='100%' height='100%' fill='white'/>\n\
         <text x='{LEFT}' y='24' font-size='14' font-weight='bold'>Mean time to compile one shader</text>\n",
        TOP + ROW_HEIGHT * rows.len() + 6
    );
    for (row, top) in rows.iter().zip((TOP..).step_by(ROW_HEIGHT)) {
        let name = row.name.replace('&', "&amp;").replace('<', "&lt;");
        svg +=
            &format!("<text x='{}' y='{}' text-anchor='end'>{name} ({} jobs)</text>\n", LEFT - 8.0, top + 19, row.jobs);
        for ((label, color, y), time) in
            [("hlslc", "#d9480f", top), ("dxc", "#868e96", top + 15)].into_iter().zip(row.milliseconds)
        {
            let length = LONGEST_BAR * time / slowest;
            svg += &format!(
                "<rect x='{LEFT}' y='{y}' width='{length:.1}' height='14' fill='{color}'/>\
                 <text x='{:.1}' y='{}'>{label} {time:.1} ms</text>\n",
                LEFT + length + 5.0,
                y + 11
            );
        }
    }
    svg + "</svg>\n"
}
