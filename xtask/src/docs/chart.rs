//! Draws the ratios in the performance page's tables, so that the figures stand in one place.

use std::fmt::Write;

/// The heading of the columns that are drawn. Where a table has two, the lesser ratio is the one to the faster peer.
const RATIO: &str = " / catalyst";
const ROW_HEIGHT: usize = 18;
/// Where 1x is, and how far from it 2x is.
const EVEN: f64 = 330.0;
const DOUBLING: f64 = 90.0;

/// A bar for each row, on a logarithmic scale, as SVG.
pub fn of(page: &str) -> String {
    let rows = ratios(page);
    let (bottom, mut svg) = (30 + ROW_HEIGHT * rows.len(), String::new());
    let x = |ratio: f64| EVEN + DOUBLING * ratio.log2().clamp(-1.7, 3.3);
    _ = writeln!(
        svg,
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="680" height="{0}" font-family="sans-serif" font-size="12" fill="#222">
<rect width="680" height="{0}" fill="#fff"/>"##,
        bottom + 10
    );
    for ratio in [0.5, 1.0, 2.0, 4.0, 8.0] {
        _ = writeln!(
            svg,
            r##"<path d="M{0} 22V{bottom}" stroke="#ccc"/><text x="{0}" y="16" text-anchor="middle">{ratio}x</text>"##,
            x(ratio)
        );
    }
    for (index, (name, ratio)) in rows.iter().enumerate() {
        let top = 30 + ROW_HEIGHT * index;
        let left = x(*ratio).min(EVEN);
        let right = x(*ratio).max(EVEN);
        let colour = if *ratio < 1.0 { "#d9730d" } else { "#2b7bba" };
        _ = writeln!(
            svg,
            r#"<text x="8" y="{0}">{name}</text><rect x="{left:.0}" y="{top}" width="{1:.0}" height="12" fill="{colour}"/><text x="{2:.0}" y="{0}">{ratio}x</text>"#,
            top + 10,
            right - left,
            right + 5.0
        );
    }
    svg + "</svg>\n"
}

fn ratios(page: &str) -> Vec<(&str, f64)> {
    let (mut headings, mut rows) = (Vec::new(), Vec::new());
    for line in page.lines() {
        let cells = Vec::from_iter(line.split('|').map(str::trim));
        if line.contains(RATIO) || !line.starts_with('|') {
            headings = cells;
            continue;
        }
        let drawn = cells.iter().zip(&headings).filter(|(_, heading)| heading.ends_with(RATIO));
        let least = drawn.filter_map(|(cell, _)| cell.strip_suffix('x')?.parse().ok()).reduce(f64::min);
        rows.extend(least.map(|ratio| (cells[1].trim_matches('`'), ratio)));
    }
    rows
}
