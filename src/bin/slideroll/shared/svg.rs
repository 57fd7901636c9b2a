//! The few SVG 1.1 elements that the pictures use. All their text is ours, so none needs escaping.

use std::io::Write as _;
use std::path::Path;

use crate::shared::exit::Failure;
use crate::shared::files::OutputFile;

pub const INK: &str = "#222222";

pub type Point = (f64, f64);

#[derive(Default)]
pub struct Svg(String);

impl Svg {
    pub fn element(&mut self, element: std::fmt::Arguments<'_>) {
        self.0 += &format!("{element}\n");
    }

    pub fn square(&mut self, (x, y): Point, side: f64, attributes: &str) {
        self.element(format_args!(
            r#"<rect x="{x}" y="{y}" width="{side}" height="{side}" {attributes}/>"#
        ));
    }

    /// Text that starts at a point on its baseline.
    pub fn caption(&mut self, (x, y): Point, colour: &str, text: &str) {
        self.element(format_args!(
            r#"<text x="{x}" y="{y}" font-size="14" fill="{colour}">{text}</text>"#
        ));
    }

    /// Text centred on a point.
    pub fn centred(
        &mut self,
        (x, y): Point,
        size: f64,
        colour: &str,
        text: impl std::fmt::Display,
    ) {
        let y = y + 0.36 * size;
        self.element(format_args!(
            r#"<text x="{x}" y="{y:.1}" font-size="{size:.1}" fill="{colour}" text-anchor="middle">{text}</text>"#
        ));
    }

    pub fn finish(self, (width, height): Point) -> String {
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" version="1.1" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif">
<rect width="{width}" height="{height}" fill="white"/>
{}</svg>
"#,
            self.0
        )
    }
}

/// Writes a picture, or fails with the reason that there is none.
pub fn save(path: &Path, picture: Result<String, String>) -> Result<(), Failure> {
    let picture = picture
        .map_err(|reason| Failure::new(format_args!("{reason}; --explain has no such limit")))?;
    OutputFile::open(path)?.add(|mut file| file.write_all(picture.as_bytes()))
}
