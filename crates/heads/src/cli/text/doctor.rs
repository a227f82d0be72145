use heads::view::{Doctor, Skipped};

use super::health::COVERED;
use crate::cli::page::{DIM, Mark, PLAIN, Page};
use crate::phrases::{counted, grouped};

pub(crate) fn doctor(page: &mut Page, doctor: &Doctor, is_of_folder: bool) {
    skipped(page, &doctor.skipped);
    page.gap();
    let read = counted(doctor.files_read, "file");
    let faults = doctor.skipped.iter().filter(|it| it.code.is_fault()).count();
    match (faults, doctor.skipped.len()) {
        (0, 0) if doctor.files_read == 0 => page.item(Mark::Off, "Found no file to read."),
        (0, 0) => page.item(Mark::Good, &format!("Read {read}, and skipped none.")),
        (0, links) => page.item(
            Mark::Unknown,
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
    let mark = if file.code.is_fault() { Mark::Bad } else { Mark::Unknown };
    (mark, format!("{}{}", file.path, position.unwrap_or_default()))
}

pub(super) fn skipped(page: &mut Page, skipped: &[Skipped]) {
    if !skipped.is_empty() {
        page.title(&format!("Skipped ({})", skipped.len()));
    }
    for same_fix in grouped(skipped, |file| &file.fix) {
        for same_reason in same_fix.chunk_by(|left, right| left.reason == right.reason) {
            for (mark, place) in same_reason.iter().copied().map(place) {
                page.item(mark, &place);
            }
            same_reason.iter().take(1).for_each(|file| page.wrapped(4, PLAIN, &file.reason));
        }
        if let Some(fix) = same_fix.first().and_then(|file| file.fix.as_ref()) {
            page.wrapped(2, PLAIN, fix);
        }
    }
}
