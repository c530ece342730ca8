//! The rules of `rename_all`, which give the same names as serde's.

use syn::LitStr;

const RULES: [(&str, Case); 8] = [
    ("lowercase", Case::Lower),
    ("UPPERCASE", Case::Upper),
    ("PascalCase", Case::Pascal),
    ("camelCase", Case::Camel),
    ("snake_case", Case::Snake),
    ("SCREAMING_SNAKE_CASE", Case::ScreamingSnake),
    ("kebab-case", Case::Kebab),
    ("SCREAMING-KEBAB-CASE", Case::ScreamingKebab),
];

#[derive(Clone, Copy)]
pub(crate) enum Case {
    Lower,
    Upper,
    Pascal,
    Camel,
    Snake,
    ScreamingSnake,
    Kebab,
    ScreamingKebab,
}

impl Case {
    pub(crate) fn parse(rule: &LitStr) -> syn::Result<Self> {
        if let Some(&(_, case)) = RULES.iter().find(|(name, _)| *name == rule.value()) {
            return Ok(case);
        }
        let names = RULES.map(|(name, _)| name).join(", ");
        Err(syn::Error::new(
            rule.span(),
            format!("expected one of {names}"),
        ))
    }

    /// Respells a name in snake case.
    pub(crate) fn of_field(self, name: &str) -> String {
        let pascal = || -> String {
            name.split('_')
                .map(|word| with_first(word, char::to_ascii_uppercase))
                .collect()
        };
        match self {
            Self::Lower | Self::Snake => name.into(),
            Self::Upper | Self::ScreamingSnake => name.to_ascii_uppercase(),
            Self::Pascal => pascal(),
            Self::Camel => with_first(&pascal(), char::to_ascii_lowercase),
            Self::Kebab => name.replace('_', "-"),
            Self::ScreamingKebab => name.to_ascii_uppercase().replace('_', "-"),
        }
    }

    /// Respells a name in Pascal case. Every capital starts a word.
    pub(crate) fn of_variant(self, name: &str) -> String {
        let mut snake = String::new();
        for (at, letter) in name.char_indices() {
            if at > 0 && letter.is_uppercase() {
                snake.push('_');
            }
            snake.push(letter.to_ascii_lowercase());
        }
        match self {
            Self::Lower => name.to_ascii_lowercase(),
            Self::Upper => name.to_ascii_uppercase(),
            Self::Pascal => name.into(),
            Self::Camel => with_first(name, char::to_ascii_lowercase),
            _ => self.of_field(&snake),
        }
    }
}

fn with_first(word: &str, change: fn(&char) -> char) -> String {
    word.char_indices()
        .map(|(at, letter)| if at == 0 { change(&letter) } else { letter })
        .collect()
}
