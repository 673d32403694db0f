# Bash completion for vitro. The options come from its --help, so they are listed only there.

_vitro() {
    local word=${COMP_LINE:0:COMP_POINT} options
    word=${word##* }
    case $word in
    --tier=*) mapfile -t COMPREPLY < <(compgen -W "interpreter baseline optimized" -- "${word#*=}") ;;
    -*=*) COMPREPLY=() ;;
    -*)
        options=$("$1" --help | grep -oE -- '--[a-z-]+=?')
        mapfile -t COMPREPLY < <(compgen -W "$options" -- "$word")
        [[ ${COMPREPLY[0]:-} != *= ]] || compopt -o nospace 2>/dev/null
        ;;
    *) COMPREPLY=() ;;
    esac
}

complete -o default -F _vitro vitro
