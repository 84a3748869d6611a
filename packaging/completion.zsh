#compdef cairn
# Completion for cairn. It reads the commands and their options from --help.

local -a commands command
commands=(${(f)"$($words[1] --help | sed -n '/^Commands:/,/^$/s/^  //p' | sed 's/  .*//')"})
command=($words[2])
(($commands[(Ie)$words[2] $words[3]])) && command=($words[2,3])

if [[ $PREFIX == -* ]]; then
    compadd -- ${(f)"$($words[1] $command --help 2>/dev/null | sed -n 's/^  \(--[a-z-]*\).*/\1/p')"}
elif ((CURRENT == 2)); then
    compadd -- ${(u)commands%% *}
elif ((CURRENT == 3)); then
    compadd -- ${${(M)commands:#$words[2] *}#* } || _files
else
    _files
fi
