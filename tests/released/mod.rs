//! What a release offered must stay. These records are only ever added to, and nothing rewrites them.

mod spellings;
