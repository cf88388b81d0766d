//! The shapes of expressions, as templates.
//!
//! | in a template | stands for |
//! |---|---|
//! | `{Int}`, `{String}`, ... | An expression of that [`Type`] |
//! | `{T}` | One of the type that is wanted |
//! | `{A}` | One of any type, which is the same throughout the template |
//! | `{literal}`, `{column}` | A constant or a column of that same type |
//! | `{this\|that}` | One of these |
//! | `!` at the start | A risk of an error in ANSI mode |

use crate::fuzz::columns::Type;

pub type Templates = &'static [&'static str];

pub const OF_ANY_TYPE: Templates = &[
    "coalesce({T}, {T})",
    "if({Boolean}, {T}, {T})",
    "CASE WHEN {Boolean} THEN {T} {|ELSE {T} |WHEN {Boolean} THEN {T} ELSE {T} }END",
    "CASE {A} WHEN {literal} THEN {T} WHEN {A} THEN {T} END",
    "{nullif|greatest|least|nvl}({T}, {T})",
    "{nvl2({A}, {T}, {T})|get(array({T}, {T}), {0|1|{Int}})|named_struct('x', {T}, 'y', {A}).x}",
];

/// Conditions that most rows pass.
pub const LENIENT: Templates =
    &["({column} {<>|IS DISTINCT FROM} {literal})", "({column} IS NOT NULL)", "NOT ({column} <=> {A})"];

pub fn scalars(family: Type) -> Templates {
    match family {
        Type::Int => &[
            "!({Int} {+|-|*} {Int})",
            "!({Int} {+|*} 2 {+|*} 3)",
            "!{abs|negative}({Int})",
            "!({Int} % {Int})",
            "!CAST({{Long}|{Decimal}|{Double}|{String}} AS {INT|SMALLINT|TINYINT})",
            "!element_at({Array}, {1|-1|2})",
            "({Int} % {2|3} {+|-|*} {Int} % 5)",
            "{try_add|try_subtract|try_multiply|try_mod}({Int}, {Int})",
            "TRY_CAST({{Long}|{Decimal}|{Double}|{String}} AS {INT|SMALLINT})",
            "pmod({Int}, 3)",
            "({Int} {&|^} {Int})",
            "int({Boolean})",
            "{length({String})|instr({String}, {String})|ascii({String})}",
            "{year|month|dayofweek}({Date})",
            "{datediff({Date}, {Date})|hour({Timestamp})}",
            "{size|array_max|array_min}({Array})",
            "get({Array}, {0|1})",
            "{Struct}.i",
        ],
        Type::Long => &[
            "{Int}",
            "bigint({Int})",
            "!({Long} {+|-|*} {Long})",
            "!({Long} DIV {Int})",
            "!bigint({{Decimal}|{Double}})",
            "({Long} {%|DIV} {2|3})",
            "{try_add|try_subtract|try_multiply}({Long}, {Long})",
            "(bigint({Int}) {+|-|*} {Int})",
            "{unix_micros({Timestamp})|array_position({Array}, int({Int}))}",
        ],
        Type::Decimal => &[
            "!({Decimal} {*|/|%} {{Decimal}|{Int}})",
            "!CAST({{Long}|{Decimal}} AS DECIMAL({5, 1|18, 0|20, 2}))",
            "({Decimal} {+|-} {{Decimal}|{Long}})",
            "({Decimal} {*|/} {2|0.5|3})",
            "try_divide({Decimal}, {Decimal})",
            "TRY_CAST({{Long}|{Decimal}|{String}} AS DECIMAL({5, 1|18, 0|20, 2}))",
            "{round|bround}({Decimal}, {0|1|-1})",
            "{abs|negative|floor|ceil}({Decimal})",
        ],
        Type::Double => &[
            "{{Long}|{Decimal}}",
            "double({{Long}|{Decimal}|{Double}})",
            "float({Int})",
            "(double({Double}) {+|-|*} {Double})",
            "!({Double} {/|%} {Double})",
            "try_divide({{Double}|{Long}}, {{Double}|{Int}})",
            "{sqrt|rint|signum}({Double})",
            "{abs|negative}(double({Double}))",
            "nanvl({Double}, {Double})",
        ],
        Type::String => &[
            "({String} || {String})",
            "concat_ws('-', {String}, {String})",
            "{upper|lower|trim|reverse}({String})",
            "substring({String}, {1|2|-1|0}, {1|2|{Int}})",
            "{left|right}({String}, {1|2})",
            "{replace({String}, 'a', {String})|lpad({String}, 3, 'x')}",
            "string({{Long}|{Decimal}|{Boolean}|{Date}|{Timestamp}|{Array}|{Struct}})",
            "{Struct}.s",
        ],
        Type::Boolean => &[
            "({A} {=|<>|<|<=|>|>=|<=>} {A})",
            "({A} {<>|<|<=|>|>=|IS DISTINCT FROM} {A})",
            "({column} {=|<>|<|<=|>|>=} {literal})",
            "({column} {<>|<=|>=} {literal})",
            "({{Int}|{Long}|{Decimal}|{Double}} {=|<>|<|<=|>|>=|<=>} {{Int}|{Long}|{Decimal}|{Double}})",
            "({Date} {=|<|>=} {Timestamp})",
            "!({{Int}|{Date}} {=|<|>=} {String})",
            "({A} IS {|NOT |NOT }NULL)",
            "({A} {|NOT }IN ({literal}, {{literal}|{A}|{literal}, NULL}))",
            "({Long} {|NOT }IN (0, 1, 2, 4, 5, 6, 7, 8, 9, 100, 128{|, NULL}))",
            "({A} {|NOT }BETWEEN {A} AND {A})",
            "({Boolean} AND {Boolean})",
            "({Boolean} OR {Boolean})",
            "({Boolean} OR {Boolean} AND {Boolean})",
            "(NOT {Boolean})",
            "({Boolean} IS {TRUE|NOT TRUE|NOT FALSE})",
            "({String} {|NOT }LIKE {'a%'|'%b'|'%a%'|'_'|'a%b'|'%'})",
            "{startswith|contains}({String}, {String})",
            "{isnan({Double})|array_contains({Array}, {Int})}",
        ],
        Type::Date => &[
            "{date_add|date_sub|add_months}({Date}, {Int} % 40)",
            "{last_day({Date})|trunc({Date}, 'MM')}",
            "date({Timestamp})",
        ],
        Type::Timestamp => &[
            "timestamp({Date})",
            "date_trunc({'DAY'|'HOUR'|'YEAR'}, {Timestamp})",
            "({Timestamp} {+|-} INTERVAL {12 HOURS|1 MONTH})",
        ],
        Type::Array => &[
            "array(int({Int}){|, {Int}})",
            "{sort_array|array_distinct|array_compact|reverse}({Array})",
            "{concat|array_union|array_except|array_intersect}({Array}, {Array})",
            "{filter({Array}, it -> it > 1)|transform({Array}, it -> it % 2)|slice({Array}, 1, 1)}",
        ],
        Type::Struct => &["named_struct('i', int({Int}), 's', {String})"],
    }
}

/// `#` is where `FILTER` or `OVER` goes.
pub fn aggregates(family: Type) -> Templates {
    match family {
        Type::Int => &["{min|max}({T})#", "int(count({*|{A}})#)", "{bit_and|bit_or|bit_xor}({Int})#"],
        Type::Long => {
            &["{min|max}({T})#", "count({*|{A}})#", "sum({Int})#", "!sum({Long})#", "count_if({Boolean})#"]
        }
        Type::Decimal => &["{min|max}({T})#", "{sum|avg}({Decimal})#"],
        Type::Double => &["{min|max}({T})#", "avg({Int})#", "{sum|avg}(rint(double({Double}) % 100))#"],
        Type::Boolean => &["{bool_and|bool_or|min|max}({T})#"],
        _ => &["{min|max}({T})#"],
    }
}

/// Those that a window cannot have, or that would take it too long.
pub fn group_aggregates(family: Type) -> Templates {
    match family {
        Type::Int => &["int(count(DISTINCT {A})#)", "size(collect_set({{Long}|{String}})#)"],
        Type::Long => &["count(DISTINCT {A}{|, {Int}})#", "sum(DISTINCT {Int})#"],
        Type::Decimal => &["{sum|avg}(DISTINCT {Decimal})#"],
        Type::Double => &["avg(DISTINCT {Int})#", "median({Int})#", "round({stddev|var_pop}({Int} % 7)#, 7)"],
        Type::String => &["left(array_join(sort_array({collect_list|collect_set}({String})#), ''), 50)"],
        Type::Array => &["slice(sort_array({collect_list|collect_set}(int({Int}))#), 1, 6)"],
        _ => &["max(DISTINCT {T})#"],
    }
}

/// Window functions that give rows that tie the same value.
pub fn rankings(family: Type) -> Templates {
    match family {
        Type::Int | Type::Long => &["{rank|dense_rank}()#"],
        Type::Double => &["{percent_rank|cume_dist}()#"],
        _ => &[],
    }
}

/// Window functions that go by a row's position. `~` is where `OVER` goes with a frame.
pub const POSITIONAL: Templates = &[
    "{lag|lead}({T}{|, 2|, 0|, 1, {T}})#",
    "{lag|lead}({T}, {1|2}) IGNORE NULLS#",
    "{first_value|last_value}({T}){| IGNORE NULLS}~",
    "nth_value({T}, {1|2|3}){| IGNORE NULLS}~",
];

pub const NUMBERINGS: Templates = &["row_number()#", "row_number()#", "ntile({2|3|7})#"];
