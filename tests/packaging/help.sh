#!/usr/bin/env bash
# The manual page and both completions have every subcommand and option that --help has.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/user.sh"
help=$scratch/help
sh "$ANYCL_SOURCE_DIR/packaging/help/generate.sh" "$ANYCL" "$help"
# shellcheck source=/dev/null
source "$help/anycl"

# in_bash WORD...: what bash offers for the last word.
in_bash() {
    COMP_WORDS=(anycl "$@") COMP_CWORD=$#
    _anycl || true
    echo "${COMPREPLY[*]}"
}

# in_zsh LINE: what zsh shows on a terminal after that line and a tab.
in_zsh() {
    timeout 100 zsh -f terminal.zsh "$help" "$1"
}
cat >terminal.zsh <<'EOF'
zmodload zsh/zpty
zpty shell TERM=dumb zsh -f -i
zpty -w shell "fpath=(${(q)1} \$fpath); autoload compinit; compinit -u -D; bindkey -e; PS1=READ''Y"
zpty -r shell shown '*READY*'
zpty -w shell "$2"$'\t\C-uprint FINI\\SHED'
zpty -r shell shown '*FINISHED*'
print -r -- $shown
zpty -d shell
EOF

for command in $("$ANYCL" --help | sed -n 's/^  \([a-z]*\) .*/\1/p'); do
    in_bash '' | grep -qw "$command"
    grep -qx ".SS anycl $command" "$help/anycl.1"
    for flag in $("$ANYCL" "$command" --help | grep -oP '^  (-\w, )?\K-[\w-]+'); do
        grep -qw -e "$flag" <<<"$(in_bash "$command" -)"
        grep -qF -e "${flag//-/\\-}" "$help/anycl.1"
        grep -qF -e "*${flag}[" "$help/_anycl"
    done
done
[ "$(in_bash build --nat)" = --native-only ]
[ "$(in_bash build -t ptx,aar)" = ptx,aarch64 ]
[ "$(in_bash build --symbol '')" = '' ]
[ "$(in_bash cache c)" = clear ]
grep -qw clinfo <<<"$(in_bash run -- clinf)"

mandoc -T lint -W error "$help/anycl.1"
mandoc -T ascii -O width=200 "$help/anycl.1" | grep "writes a rule for make or ninja"
grep -a 'Show what a bundle holds' <<<"$(in_zsh 'anycl ')"
grep -a 'tries every driver again' <<<"$(in_zsh 'anycl devices --')"
grep -a 'ptx,aarch64' <<<"$(in_zsh 'anycl build -t ptx,aar')"
grep -a 'cache clear' <<<"$(in_zsh 'anycl cache c')"
