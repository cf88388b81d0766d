//! The templates of `to_char` and `to_number`, such as `S$9,999.00`.
//!
//! ```text
//! [S | MI] [$] digits[,digits]... [.digits] [S | MI | PR]
//! ```

use catalyst_expressions::Expr;
use catalyst_types::{Error, Result};

use crate::describe::constant;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sign {
    /// `S`: a plus or a minus.
    Either,
    /// `MI`: a minus or nothing.
    Minus,
    /// `PR`: angle brackets round a negative number.
    Brackets,
}

/// The digits between two commas.
pub(super) struct Group {
    pub width: usize,
    /// Whether it starts with `0`, so that all its digits are always there.
    pub is_filled: bool,
}

pub(super) struct Template {
    pub leading_sign: Option<Sign>,
    pub has_currency: bool,
    pub groups: Vec<Group>,
    /// How many digits follow the point, if there is a point.
    pub fraction: Option<usize>,
    pub trailing_sign: Option<Sign>,
}

impl Template {
    /// The template in the second of `args`, unless that is NULL.
    pub fn of_call(args: &[Expr]) -> Result<Option<Template>> {
        constant("format", &args[1])?.as_str().map(Template::parse).transpose()
    }

    fn parse(written: &str) -> Result<Template> {
        let invalid =
            |condition, why: &str| Error::new(condition, format!("The number format '{written}' {why}."));
        let text = written.to_uppercase().replace('D', ".").replace('G', ",");
        if text.is_empty() {
            return Err(invalid("INVALID_FORMAT.EMPTY", "is empty"));
        }
        if !text.contains(['0', '9']) {
            return Err(invalid("INVALID_FORMAT.WRONG_NUM_DIGIT", "has no 0 or 9"));
        }
        if let Some(part) = [".", "$", "S", "MI", "PR"].iter().find(|part| text.matches(*part).count() > 1) {
            return Err(invalid("INVALID_FORMAT.WRONG_NUM_TOKEN", &format!("has `{part}` twice")));
        }
        let signs = [("S", Sign::Either), ("MI", Sign::Minus), ("PR", Sign::Brackets)];
        let leading =
            signs[..2].iter().find_map(|(mark, sign)| Some((text.strip_prefix(mark)?, Some(*sign))));
        let (rest, leading_sign) = leading.unwrap_or((&text, None));
        let trailing = signs.iter().find_map(|(mark, sign)| Some((rest.strip_suffix(mark)?, Some(*sign))));
        let (rest, trailing_sign) = trailing.unwrap_or((rest, None));
        let (number, has_currency) = rest.strip_prefix('$').map_or((rest, false), |number| (number, true));
        if let Some(stray) = number.chars().find(|next| !"09,.".contains(*next)) {
            return Err(invalid("INVALID_FORMAT.UNEXPECTED_TOKEN", &format!("cannot have `{stray}` there")));
        }
        let (whole, fraction) =
            number.split_once('.').map_or((number, None), |(whole, rest)| (whole, Some(rest)));
        if fraction.is_some_and(|fraction| fraction.contains(',')) {
            return Err(invalid(
                "INVALID_FORMAT.THOUSANDS_SEPS_MUST_BEFORE_DEC",
                "has a comma after its point",
            ));
        }
        if whole.contains(',') && whole.split(',').any(str::is_empty) {
            return Err(invalid(
                "INVALID_FORMAT.CONT_THOUSANDS_SEPS",
                "needs digits on both sides of each comma",
            ));
        }
        let group = |digits: &str| Group { width: digits.len(), is_filled: digits.starts_with('0') };
        let groups = whole.split(',').map(group).collect();
        Ok(Template { leading_sign, has_currency, groups, fraction: fraction.map(str::len), trailing_sign })
    }

    pub fn whole_digits(&self) -> usize {
        self.groups.iter().map(|group| group.width).sum()
    }

    pub fn scale(&self) -> usize {
        self.fraction.unwrap_or(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_part_has_its_place() {
        for text in ["", "$", "$S9", "9$", "9S9", "S9S", "9MIPR", "PR9", "9.9,9", "9,,9", "9,", "9 9", "FM9"]
        {
            assert!(
                Template::parse(text).is_err_and(|error| error.condition().starts_with("INVALID_FORMAT")),
                "{text}"
            );
        }
        assert_eq!(Template::parse("mi$9g099d9pr").unwrap().whole_digits(), 4);
    }
}
