# Turns clang's preprocessed opencl-c.h into kernels that call every built-in function, with arguments from memory.
# Declarations that match the variable `skip` are left out.

BEGIN {
    calls = 0
    print "#pragma OPENCL EXTENSION cl_khr_fp16 : enable"
}

function declare_argument(type, name) {
    if (type ~ /image[123]d|sampler_t/) {
        parameters = parameters ", " type " " name
        return name
    }
    if (type ~ /event_t/)
        return type ~ /\*/ ? "&event" : "event"
    return "*(" type " global *)&in[" ++slot "]"
}

function finish_kernel() {
    if (body != "")
        printf "kernel void calls%d(global double16 *in, global double16 *out%s)\n{\n    event_t event = 0;\n%s}\n",
               ++kernels, parameters, body
    body = parameters = ""
    slot = calls = 0
}

function add_call(result, name, list,    count, types, i, call) {
    count = list == "void" ? 0 : split(list, types, / *, */)
    for (i = 1; i <= count; i++) {
        if (types[i] ~ /(\* *|(_t|[0-9]|int|long|half|float|double|char|short|order|scope|flags) +)[A-Za-z_0-9]+$/)
            sub(/[A-Za-z_0-9]+$/, "", types[i]) # the parameter's name
        call = call (i > 1 ? ", " : "") declare_argument(types[i], "handle" i)
    }
    call = name "(" call ")"
    if (result == "event_t")
        call = "event = " call
    else if (result != "void")
        call = "*(global " result " *)&out[" calls "] = " call
    body = body "    " call ";\n"
    if (++calls == 50 || parameters != "")
        finish_kernel()
}

/overloadable/ {
    while ($0 !~ /; *$/ && (getline rest) > 0)
        $0 = $0 " " rest
}

/overloadable/ && (skip == "" || $0 !~ skip) {
    gsub(/__attribute__\(\([a-z_]+\)\)|\); *$/, "")
    split($0, parts, "(")
    count = split(parts[1], words, " ")
    result = words[1]
    for (i = 2; i < count; i++)
        result = result " " words[i]
    add_call(result, words[count], parts[2])
}

END { finish_kernel() }
