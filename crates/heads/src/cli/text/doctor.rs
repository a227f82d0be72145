use heads::view::{Doctor, Skipped};

use crate::cli::page::{DIM, Mark, PLAIN, Page};
use crate::phrases::counted;

/// A project is known once a client has been started in it.
pub(super) const COVERED: &str = "This covers your home and the projects that a client has recorded. \
    `heads doctor --in .` reads this folder's files.";

pub(crate) fn doctor(page: &mut Page, doctor: &Doctor, is_of_folder: bool) {
    skipped(page, &doctor.skipped);
    page.gap();
    let read = counted(doctor.files_read, "file");
    let faults = doctor.skipped.iter().filter(|it| it.code.is_fault()).count();
    match (faults, doctor.skipped.len()) {
        (0, 0) => page.item(Mark::Good, &format!("Read {read}, and skipped none.")),
        (0, links) => page.item(
            Mark::Good,
            &format!("Read {read}. Left {} alone, which is no fault.", counted(links, "link")),
        ),
        _ => page.item(Mark::Bad, &format!("Read {read}, and found {}.", counted(faults, "fault"))),
    }
    if !is_of_folder {
        page.wrapped(0, DIM, COVERED);
    }
}

pub(super) fn place(file: &Skipped) -> (Mark, String) {
    let position =
        file.line.zip(file.column).map(|(line, column)| format!(", line {line}, column {column}"));
    let mark = if file.code.is_fault() { Mark::Bad } else { Mark::Warn };
    (mark, format!("{}{}", file.path, position.unwrap_or_default()))
}

pub(super) fn skipped(page: &mut Page, skipped: &[Skipped]) {
    if !skipped.is_empty() {
        page.title(&format!("Skipped ({})", skipped.len()));
    }
    for (index, file) in skipped.iter().enumerate() {
        let (mark, place) = place(file);
        page.item(mark, &place);
        if skipped.get(index + 1).is_none_or(|next| next.reason != file.reason) {
            page.wrapped(4, PLAIN, &file.reason);
        }
    }
}
