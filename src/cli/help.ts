export const HELP = `Usage: rutile [options] [--] [script] [arguments]
       rutile profile [options] script [arguments]   (see rutile profile -h)
       rutile explore [options] script [arguments]   (see rutile explore -h)
       rutile replay TOKEN script [arguments]
       rutile asm [options] listing [arguments]      (runs what --dump=insns prints)

With no script on a terminal, it starts a REPL. Otherwise, or with "-", the program is read from standard input.

  -e CODE               Run CODE as the program; may be repeated
  -I DIRECTORY          Put DIRECTORY first on $LOAD_PATH
  -r LIBRARY            Require LIBRARY before the program
  -c                    Check the syntax and run nothing
  --dump=insns, --dump=parsetree
                        Print the bytecode or the syntax tree and run nothing; add ,-optimize for no passes
  -w, -W[0|1|2]         Turn warnings on, or set their level
  -W:[no-]CATEGORY      Turn deprecated, experimental or performance warnings on or off
  -d                    Set $DEBUG
  -C DIRECTORY          Change to DIRECTORY first
  -E EXTERNAL[:INTERNAL], -U, -K[e|s|u|n]
                        Set the default encodings
  -n, -p                Run the program for each line of input; -p then prints the line
  -a, -F PATTERN        Split each line into $F, at PATTERN
  -l, -0[OCTAL]         Chomp each line and end each print; set the line separator
  -i[SUFFIX]            Edit the input files in place, keeping copies under SUFFIX
  -s                    Turn switches after the script into global variables
  -S                    Look for the script on RUBYPATH and PATH
  -x[DIRECTORY]         Skip everything before a #!ruby line
  --enable=FEATURE, --disable=FEATURE
                        jit, frozen-string-literal, did_you_mean, error_highlight, rubyopt or all
  --disable-jit         Only interpret
  --jit-verbose         Report each compilation, and each discarded function
  --jit-stats           Report totals at exit, with each deoptimization's reason and line
  --jit-call-threshold=N
                        Compile a method or block after N calls
  --jit-save-temps[=DIRECTORY]
                        Save the generated JavaScript, annotated with its instructions
  --stress              Compile at once and unwind at every chance, to test the VM
  --ractor-workers=N    Run Ractors on at most N worker threads
  --backtrace-limit=N   Show at most N callers of an uncaught error
  -v, --version         Print the version; -v also turns warnings on
  -h, --help            Print this
`;
