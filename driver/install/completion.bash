# shellcheck shell=bash
# Bash completion for tilelife. Options and names come from the program's own help.

_tilelife() {
  local program=$1 word=$2 previous=$3 command=${COMP_WORDS[1]} choices=
  if ((COMP_CWORD == 1)); then
    choices="run convert fate batch merge test bench --help --version"
  else
    case $command:$previous in
      run:-f | run:--format) choices="pages csv json rle cells lif matrix none" ;;
      fate:-f | fate:--format) choices="text json" ;;
      batch:-f | batch:--format) choices="csv json none" ;;
      test:-f | test:--format) choices="text json junit" ;;
      bench:-f | bench:--format) choices="table csv json" ;;
      *:--engine) choices="auto tiles hash" ;;
      *:--to | *:--as) choices="rle cells lif mc csv txt pbm pgm npy tiles" ;;
      *:--board) choices="torus walls" ;;
      *:--from) choices="matrix coordinates picture plaintext" ;;
      *:--symmetry) choices="C1 C2 C4 D2 D4 D8" ;;
      *:--kind) choices="dies still oscillator spaceship ash growing unknown" ;;
      *:--pin) choices="spread compact none" ;;
      *:--scaling) choices="strong weak" ;;
      *:-w | *:--workloads) choices="dense settling sparse guns hashing" ;;
      *:--kernel) choices=$("$program" --version | sed -n 's/,//g; s/^kernels.*: \(.*\) (.*/\1/p') ;;
      *)
        if [[ $word == -* ]]; then
          choices=$("$program" "$command" --help 2>/dev/null | sed -n 's/^  \(-., \)\{0,1\}\(--[a-z-]*\).*/\2/p')
        elif [[ $previous == run || $previous == fate || $previous == convert || $previous == --scatter ]]; then
          compopt -o filenames 2>/dev/null
          choices=$("$program" run --help | tr -d '\n' | sed 's/.*one of://; s/--pick.*//; s/,/ /g')
          mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word"; compgen -f -- "$word")
          return
        fi
        ;;
    esac
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _tilelife tilelife
