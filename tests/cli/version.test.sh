test_the_version_says_what_a_bug_report_needs() {
    OMP_NUM_THREADS=3 softfrag --version >said
    best=$(sed -n '1s/^softfrag [0-9.]* (\(.*\))$/\1/p' said)
    grep -qx "instruction sets:.* $best" said
    grep -qx 'threads: 3' said
    grep -qx "GLSL: $([ "$best" = portable ] && echo interpreter || echo machine code)" said
    grep -q '^built for: .*, by ' said
}
