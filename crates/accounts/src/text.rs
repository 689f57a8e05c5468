//! Checks text as people type it, and gives it back trimmed.

use model::{FieldCode, Problem, limits};

const EMAIL_CHARS: usize = 254;

pub fn within(field: &str, text: &str, most: usize) -> Result<(), Problem> {
    if text.chars().nth(most).is_some() {
        return Err(Problem::field(field, FieldCode::TooLarge, format!("Use at most {most} characters.")));
    }
    Ok(())
}

/// One line that is not empty.
pub fn line(field: &str, text: &str, most: usize) -> Result<String, Problem> {
    let text = text.trim();
    within(field, text, most)?;
    if text.is_empty() {
        return Err(Problem::required(field));
    }
    if text.contains(char::is_control) {
        return Err(Problem::invalid(field, "Use one line, with no control characters."));
    }
    Ok(text.to_owned())
}

pub fn name(text: &str) -> Result<String, Problem> {
    line("name", text, limits::NAME_CHARS)
}

/// Any number of lines; `None` if there is nothing in them.
pub fn paragraph(field: &str, text: &str, most: usize) -> Result<Option<String>, Problem> {
    let text = text.trim().replace("\r\n", "\n");
    within(field, &text, most)?;
    if text.contains(|c: char| c.is_control() && !matches!(c, '\n' | '\t')) {
        return Err(Problem::invalid(field, "Leave out control characters."));
    }
    Ok((!text.is_empty()).then_some(text))
}

/// In lower case.
pub fn email(text: &str) -> Result<String, Problem> {
    let email = line("email", text, EMAIL_CHARS)?.to_lowercase();
    match email.parse::<lettre::Address>() {
        Ok(_) => Ok(email),
        Err(_) => Err(Problem::invalid("email", "Use an address such as name@example.com.")),
    }
}

/// What was typed into a search box, fit to be looked for.
pub fn search(text: &str) -> String {
    text.trim().chars().filter(|c| !c.is_control()).take(limits::NAME_CHARS).collect()
}
