#compdef cairn
# Completion for cairn. It reads the commands and their options from --help.

local cairn=${${(Q)words[1]}/#\~\//$HOME/}
local -a listed command offers
listed=(${(f)"$($cairn --help 2>/dev/null | sed -n '/^Commands:/,/^$/s/^  //p' | sed 's/  .*//')"})
command=($words[2])
(($listed[(Ie)$words[2] $words[3]])) && command=($words[2,3])

case $words[CURRENT-1] in
--capture) offers=(standard empty opposite none) ;;
--end) offers=(either mover) ;;
--lattice) offers=(square triangular) ;;
--board) offers=(english french asymmetric diamond wiegleb square6 triangle hexagon) ;;
*)
    if [[ $PREFIX == -* ]]; then
        offers=(${(f)"$($cairn $command --help 2>/dev/null | sed -n 's/^  \(--[a-z-]*\).*/\1/p')"})
    elif ((CURRENT == 2)); then
        offers=(${(u)listed%% *})
    elif ((CURRENT == 3)); then
        offers=(${${(M)listed:#$words[2] *}#* })
    fi
    ;;
esac
compadd -a offers || _files
