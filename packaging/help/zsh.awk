# Prints the table of read.awk as completion for zsh.

# The first clause of a description, as it can stand in quotes and brackets.
function brief(line) {
    sub(/;.*/, "", line)
    gsub(/['`]/, "", line)
    gsub(/\[|\]|:/, "\\\\&", line)
    return line
}

function argument(row) {
    if (value[row] == "")
        return ""
    return ":" brief(value[row]) ":" (is_file(row) ? "_files" : choices(row) != "" ? "_sequence compadd - " choices(row) : " ")
}

function print_command(page,    i, at, count, list, j) {
    print name[page] ")\n    _arguments -S '--help[describe this command]' \\"
    for (i = 1; i <= items[page]; i++) {
        at = page SUBSEP i
        count = split(flags[at], list, " ")
        for (j = 1; j <= count; j++)
            print "        '*" list[j] "[" brief(text[at]) "]" argument(at) "' \\"
    }
    if (actions(page) != "")
        print "        ':action:(" actions(page) ")'"
    else
        print runs_program(page) ? "        '(-):program:_command_names -e' '*::argument:_normal'" : "        '*:file:_files'"
    print "    ;;"
}

END {
    print "#compdef anycl\n# Completion of the anycl command for zsh, made from its --help."
    print "local -a subcommands=("
    for (page = 1; page <= pages; page++)
        print "    '" name[page] ":" brief(summary[name[page]]) "'"
    print ")\nif ((CURRENT == 2)) || [[ $words[2] = help ]]; then\n    _describe command subcommands\n    return\nfi"
    print "shift words\n((CURRENT--))\ncase $words[1] in"
    for (page = 1; page <= pages; page++)
        print_command(page)
    print "esac"
}
