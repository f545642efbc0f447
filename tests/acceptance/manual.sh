#!/usr/bin/env bash
# Follows the README and the docs as a reader would, in an empty folder for each page, with the product installed.
# A comment on the line before a fenced block says what to do with it:
#   <!-- file: NAME -->   save it under that name
#   <!-- run -->          run it as a shell script, which must succeed
#   <!-- run with TOOL -->  the same, unless the system forbids gdb or perf; its output is then skipped too
#   <!-- output -->       find each of its lines in what the last script printed
# Every page's links, subcommands and variables must exist too.
# shellcheck source=tests/acceptance/checks.sh
source "$(dirname "$0")/checks.sh"

is_allowed() {
    case $1 in
    gdb) [[ $(gdb -nx -batch -ex run true 2>&1) = *'exited normally'* ]] ;;
    perf) perf record -q -B -e cpu-clock:u -o "$folder/perf.data" true 2>/dev/null ;;
    esac
}

use_block() {
    local page=$1 action=$2 line
    case $action in
    file:*)
        mkdir -p "$(dirname "${action#file: }")"
        cp "$folder/block" "${action#file: }"
        ;;
    'run with '*)
        if is_allowed "${action##* }"; then
            use_block "$page" run
        else
            echo "$page: skipped an example, because ${action##* } cannot work here"
            rm -f "$folder/printed"
        fi
        ;;
    run) bash -e "$folder/block" >"$folder/printed" 2>&1 </dev/null || fail "$page: $(cat "$folder"/{block,printed})" ;;
    output)
        [ -e "$folder/printed" ] || return 0
        while read -r line; do
            grep -qF -- "$line" "$folder/printed" || fail "$page promises '$line', but got: $(cat "$folder/printed")"
        done <"$folder/block"
        ;;
    esac
}

follow_examples() {
    local page=$1 lines line action='' is_inside=''
    mapfile -t lines <"$page"
    cd "$(mktemp -d -p "$folder")"
    for line in "${lines[@]}"; do
        if [[ $line = '```'* && -n $is_inside ]]; then
            use_block "$page" "$action"
            [ "$action" != run ] || scripts=$((scripts + 1))
            action='' is_inside=''
        elif [[ $line = '```'* ]]; then
            is_inside=yes
            : >"$folder/block"
        elif [ -n "$is_inside" ]; then
            printf '%s\n' "$line" >>"$folder/block"
        elif [[ $line =~ ^'<!-- '(.*)' -->'$ ]]; then
            action=${BASH_REMATCH[1]}
        fi
    done
}

print_unknown_names() {
    local page=$1 name
    while read -r name; do
        [ -e "$(dirname "$page")/$name" ] || echo "$page links to $name, which does not exist"
    done < <(grep -oP '\]\(\K[^)#:]+(?=[)#])' "$page")
    while read -r name; do
        grep -qE "^  $name\b" "$folder/dev-help" || echo "$page names ./dev $name, which does not exist"
    done < <(grep -oP '\./dev \K[a-z]+' "$page")
    while read -r name; do
        grep -qF "COMMAND($name," "$ANYCL_SOURCE_DIR/src/cli/commands.def" || echo "$page names anycl $name, which does not exist"
    done < <(grep -oP '(^|`)anycl \K[a-z]+' "$page")
    while read -r name; do
        grep -qxF "$name" "$folder/names" || echo "$page names $name, which the code does not"
    done < <(grep -oiP '\banycl_\w*[a-z0-9](?![\w*])' "$page" | grep -v -e '^anycl_bundle_' -e '^anycl__' | sort -u)
}

cmake --install "$ANYCL_BUILD_DIR" --prefix "$folder/installed" >/dev/null
export PATH=$folder/installed/bin:$PATH PKG_CONFIG_PATH=$folder/installed/lib/pkgconfig CMAKE_PREFIX_PATH=$folder/installed
"$ANYCL_SOURCE_DIR/dev" help >dev-help
grep -rohiP '\banycl_\w+' --exclude='*.md' "$ANYCL_SOURCE_DIR"/{src,include,cmake,bench,dev,packaging} | sort -u >names

scripts=0
for page in "$ANYCL_SOURCE_DIR"/{README,CONTRIBUTING}.md "$ANYCL_SOURCE_DIR"/docs/*.md; do
    print_unknown_names "$page" >>"$folder/unknown"
    follow_examples "$page"
done
echo "$scripts scripts ran"
[ ! -s "$folder/unknown" ] || fail "$(cat "$folder/unknown")"
[ $scripts -gt 0 ] || fail "no example is marked to be run"
