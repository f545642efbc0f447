# usage: awk -f .ci/layers.awk .ci/layers FILE...
# Checks that includes follow the table of layers, that LLVM and the operating system stay in their places, and that no
# folder of those files is too full.

BEGIN {
    most_files = 25
    is_portable["bundle"] = is_portable["runtime"] = is_portable["vec"] = is_portable["anycl"] = 1
}

function refuse(reason) {
    printf "%s:%d: error: %s\n", FILENAME, FNR, reason
    failed = 1
}

function count_files(folder,    command, name, count) {
    command = "ls '" folder "'"
    while ((command | getline name) > 0)
        count += name ~ /\.(c|h|cl)$/
    close(command)
    return count
}

# Follows both paths down to the folder in which they part.
function check_order(from, to,    a, b, a_count, b_count, i, folder, user, used) {
    a_count = split(from, a, "/")
    b_count = split(to, b, "/")
    folder = a[1]
    for (i = 2; i < a_count && i < b_count && a[i] == b[i]; i++)
        folder = folder "/" a[i]
    user = i < a_count ? a[i] : "."
    used = i < b_count ? b[i] : "."
    if (user == used || ((user == "." || used == ".") && !((folder, ".") in rank)))
        return
    if (!((folder, user) in rank) || !((folder, used) in rank))
        refuse("give " folder "/" ((folder, user) in rank ? used : user) " its place in " table)
    else if (rank[folder, used] > rank[folder, user])
        refuse(folder "/" user " may not include " to ", which is of a later layer in " table)
    else if (folder == "src" && user in may_use && index(may_use[user], " " used " ") == 0)
        refuse(folder "/" user " may not include " to)
}

NR == FNR {
    table = FILENAME
    if ($2 == ">")
        may_use[$1] = $0 " "
    else if (sub(/:$/, "", $1))
        for (i = 2; i <= NF; i++)
            rank[$1, $i] = i
    next
}

FNR == 1 {
    path = folder = FILENAME
    sub(/^include\//, "src/", path)
    split(path, place, "/")
    sub(/\/[^\/]*$/, "", folder)
    if (!counted[folder]++ && count_files(folder) > most_files)
        refuse(folder " has over " most_files " source files")
}

place[1] == "src" && /^[ \t]*#[ \t]*include[ \t]*["<]/ {
    split($0, quoted, /["<>]/)
    header = quoted[2]
    split(header, parts, "/")

    if (header ~ /\.\.\//)
        refuse("name " header " from src/")
    else if (("src", parts[1]) in rank)
        check_order(path, "src/" header)
    else if (parts[1] == "llvm-c" && place[2] != "compiler")
        refuse("only the compiler may include LLVM")
    else if (place[2] in is_portable && header ~ /^(sys\/.*|(unistd|pthread|dlfcn|fcntl|dirent|signal|windows)\.h)$/)
        refuse("reach the operating system through src/os, not " header)
    else if ($0 ~ /include[ \t]*"/ && header ~ /\//)
        refuse("name " header " from src/")
}

END {
    exit failed
}
