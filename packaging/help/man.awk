# Prints the table of read.awk as a manual page.

function roff(line) {
    gsub(/\\/, "\\e", line)
    gsub(/-/, "\\-", line)
    gsub(/'/, "\\(aq", line)
    while (sub(/`/, "\\fB", line))
        sub(/`/, "\\fR", line)
    return "\\&" line
}

function print_page(page,    i, at, last) {
    for (i = 1; i <= items[page]; i++) {
        at = page SUBSEP i
        if (kind[at] == "usage")
            print (last == "usage" ? ".br\n" : "") ".B " roff(text[at])
        else if (kind[at] == "row")
            print ".TP\n.B " roff(term[at]) "\n" roff(text[at])
        else if (kind[at] == "example")
            print ".IP\n" roff(text[at])
        else if (kind[at] == "text")
            print (last == "text" ? "" : last == "usage" && page == 0 ? ".SH DESCRIPTION\n" : ".PP\n") roff(text[at])
        last = kind[at]
    }
}

END {
    print ".TH ANYCL 1 \"\" \"AnyCL " version "\" \"User Commands\""
    print ".SH NAME\nanycl \\- compile OpenCL kernels ahead of time, and run them on any device\n.SH SYNOPSIS"
    print_page(0)
    print ".SH COMMANDS"
    for (page = 1; page <= pages; page++) {
        print ".SS anycl " name[page]
        print_page(page)
    }
    print ".SH EXIT STATUS\n0 for success, 1 if the work failed, and 2 for a wrong command line."
    print "A command that runs a program passes on that program's status."
    print ".SH SEE ALSO\nThe manual, in\n.I share/doc/anycl\nof the installation. Its page\n.I docs/variables.md"
    print "lists the environment variables."
}
