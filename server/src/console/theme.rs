//! Turns a brand's colour into design tokens whose text passes WCAG AA, however pale or dark it is.

use csscolorparser::Color;

const CONTRAST_IN_LIGHT: f32 = 4.6;
/// More than is required, or the current page's link would be dimmer than the others.
const CONTRAST_IN_DARK: f32 = 7.0;
const BLACK: Color = Color::new(0.0, 0.0, 0.0, 1.0);
const WHITE: Color = Color::new(1.0, 1.0, 1.0, 1.0);
/// The surfaces that give text the least contrast: each scheme's wash, of a black brand and of a white one.
const DARKEST_LIGHT_SURFACE: Color = Color::new(0.9, 0.9, 0.9, 1.0);
const LIGHTEST_DARK_SURFACE: Color = Color::new(0.17, 0.18, 0.2, 1.0);

fn contrast(a: &Color, b: &Color) -> f32 {
    let [a, b] = [a, b].map(|color| {
        let [red, green, blue, _] = color.to_linear_rgba();
        0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05
    });
    a.max(b) / a.min(b)
}

/// The colour, moved toward `end` just far enough to be read on `surface`.
fn readable(color: &Color, surface: &Color, least: f32, end: Color) -> Color {
    let mut steps = (0..100u8).map(|step| color.interpolate_rgb(&end, f32::from(step) / 100.0));
    steps.find(|text| contrast(text, surface) >= least).unwrap_or(end)
}

pub fn opaque_color(text: &str) -> Result<Color, String> {
    let color = text.parse::<Color>().ok().filter(|color| color.a >= 1.0).map(|color| color.clamp());
    color.ok_or(format!("expected a colour such as #0a7d5a, not {text:?}"))
}

pub fn stylesheet(color: &Color) -> String {
    let (on, away) = if contrast(color, &WHITE) >= contrast(color, &BLACK) { (WHITE, BLACK) } else { (BLACK, WHITE) };
    let (light, dark) = (
        readable(color, &DARKEST_LIGHT_SURFACE, CONTRAST_IN_LIGHT, BLACK),
        readable(color, &LIGHTEST_DARK_SURFACE, CONTRAST_IN_DARK, WHITE),
    );
    let [color, on, away, light, dark] = [color, &on, &away, &light, &dark].map(|color| color.to_css_hex());
    format!(
        ":root {{ --accent: {color}; --on-accent: {on}; --accent-pressed: {away}; --accent-text: light-dark({light}, {dark}); \
         --accent-mark: var(--accent-text); }}\n"
    )
}

pub fn icon(color: &Color) -> String {
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><rect width="24" height="24" rx="6" fill="{}"/></svg>"#,
        color.to_css_hex()
    )
}
