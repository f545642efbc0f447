# Reads the version, the main help and each subcommand's help into a table, for the END of another script to print.
#
# Page 0 is the main help, and pages 1 to `pages` are those of the subcommands. Each has name[page], usage[page] and
# items[page] items. An item's kind is "usage", "row", "example", "text" or "gap", and it has a text. A row also has a
# term. If that is an option, it has flags, with spaces between, and perhaps a value such as FILE.

function add(item_kind, item_text) {
    item = pages SUBSEP (++items[pages])
    kind[item] = item_kind
    text[item] = item_text
    sub(/^ +/, "", text[item])
}

function add_row(line,    is_option) {
    is_option = match(line, /^-[^ ,]*(, -[^ ,]*)*( [A-Z][A-Z:._=]*( |$))?/)
    if (!is_option)
        match(line, /^[^ ]+/)
    add("row", substr(line, RLENGTH + 1))
    term[item] = substr(line, 1, RLENGTH)
    sub(/ $/, "", term[item])
    if (pages == 0)
        summary[term[item]] = text[item]
    if (!is_option)
        return
    flags[item] = term[item]
    if (match(flags[item], / [A-Z].*/)) {
        value[item] = substr(flags[item], RSTART + 1)
        flags[item] = substr(flags[item], 1, RSTART - 1)
    }
    gsub(/,/, "", flags[item])
}

# The values that a row lists after "a comma list of", less patterns such as sm_NN.
function choices(row,    list, words, count, i, result) {
    list = text[row]
    if (!sub(/.*a comma list of /, "", list))
        return ""
    gsub(/\([^)]*\)|;.*/, "", list)
    count = split(list, words, /[ ,]+/)
    for (i = 1; i <= count; i++)
        if (words[i] ~ /^[a-z][a-z0-9-]+$/ && words[i] !~ /^(and|or|to)$/)
            result = result (result == "" ? "" : " ") words[i]
    return result
}

# The fixed words of a usage such as "anycl cache info|clear".
function actions(page,    words) {
    words = match(usage[page], / [a-z]+(\|[a-z]+)+/) ? substr(usage[page], RSTART + 1, RLENGTH - 1) : ""
    gsub(/\|/, " ", words)
    return words
}

function is_file(row) { return value[row] ~ /FILE|OUT|FOLDER|BUNDLE|TRACE|\./ }
function runs_program(page) { return usage[page] ~ / PROGRAM/ }

BEGIN { pages = -1 }
NR == 1 { version = $2; next }
/^Usage: / { name[++pages] = $3; usage[pages] = $0; add("usage", substr($0, 8)); next }
/^ +anycl / && kind[item] == "usage" { add("usage", $0); next }
/^  [^ ]/ { add_row(substr($0, 3)); next }
/^ / && kind[item] == "row" { sub(/^ +/, ""); text[item] = text[item] (text[item] == "" ? "" : " ") $0; next }
/^ / { add("example", $0); next }
{ add($0 == "" ? "gap" : "text", $0) }
