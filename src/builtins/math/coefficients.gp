\\ Derives the polynomials and split constants of the maths functions, with PARI/GP. In this folder:
\\
\\     gp -q coefficients.gp | clang-format-22 --assume-filename=a.h >coefficients.h

default(realbitprecision, 1400);
two_over_pi_words = vector(21, i, floor(2 / Pi * 2^(64 * (i - 1))) % 2^64);
default(realbitprecision, 512);

SAMPLES = 160;
REWEIGHTINGS = 12;
TYPES = ["float", "double"];
DIGITS = [24, 53];

rounded(x, bits, direction = round) = if(!x, 0, my(unit = 2^(exponent(x) + 1 - bits)); direction(x / unit) * unit);

literal(x, kind) =
{
    my(power = exponent(x * 1.), fraction = (abs(x) / 2^power - 1) * 2^52, places = 13);
    while(places && fraction % 16 == 0, fraction /= 16; places--);
    my(point = if(places, Strprintf(Str(".%0", places, "x"), fraction), ""));
    Strprintf("%s0x1%sp%d%s", if(x < 0, "-", ""), point, power, if(kind == 1, "f", ""));
}

\\ Each term is rounded to `bits` before the later ones are solved for, so that they make up for it.
least_squares(points, values, weights, count, bits) =
{
    my(powers = matrix(#points, count, i, j, points[i]^(j - 1)), weighted = powers~ * matdiagonal(weights));
    my(moments = weighted * powers, right = weighted * values~, terms = vector(count));
    for(i = 1, count,
        terms[i] = rounded(matsolve(moments[i..count, i..count], right[i..count])[1], bits);
        right -= terms[i] * moments[, i]);
    terms;
}

value_at(terms, at) = subst(Polrev(terms), 'x, at);
nodes(low, high) = vector(SAMPLES, i, (high + low) / 2 + (high - low) / 2 * cos((i - 1 / 2) * Pi / SAMPLES));

\\ Lawson's method: least squares, with each point's weight multiplied by its error again and again.
minimax(target, weight, low, high, count, bits) =
{
    my(points = nodes(low, high), values = apply(target, points), scales = abs(apply(weight, points)), weights = apply(sqr, scales));
    my(terms, errors);
    for(pass = 0, REWEIGHTINGS,
        terms = least_squares(points, values, weights, count, if(pass < REWEIGHTINGS, 100, bits));
        errors = vector(SAMPLES, i, scales[i] * abs(value_at(terms, points[i]) - values[i]));
        weights = vector(SAMPLES, i, weights[i] * errors[i]));
    [terms, vecmax(errors)];
}

print_terms(name, kind, terms) =
{
    my(list = strjoin([literal(term, kind) | term <- terms], ", "));
    printf("static constant %s %s_%s[] = {%s};\n", TYPES[kind], name, TYPES[kind], list);
}

print_error(largest) = printf("\n/* Error 2^%.1f */\n", log(largest) / log(2));

\\ Prints the P that keeps |weight (P - target)| small from low to high. `counts` are its terms for each type, or 0.
fit(name, counts, target, weight, low, high) =
{
    for(kind = 1, 2, if(counts[kind],
        my([terms, largest] = minimax(target, weight, low, high, counts[kind], DIGITS[kind]));
        print_error(largest);
        print_terms(name, kind, terms)));
}

in_base(p, base) = if(p, concat([p % base], in_base(p \ base, base)), []);

\\ As `fit`, but a double's highest ten terms are written for nested_polynomial: in the base x^2 + y x + z, for a y and
\\ a z that make the third and fourth digits constants. Of the solutions, that with the least z cancels least.
fit_nested(name, counts, target, weight, low, high) =
{
    fit(name, [counts[1], 0], target, weight, low, high);
    my([terms, largest] = minimax(target, weight, low, high, counts[2], DIGITS[2]), plain = #terms - 10);
    my(d = in_base(Polrev(terms[plain + 1..#terms]), 'x^2 + 'y * 'x + 'z));
    my(third = polcoef(d[3], 1), fourth = polcoef(d[4], 1), z = -polcoef(fourth, 0, 'z) / polcoef(fourth, 1, 'z));
    my(y = vecsort(polrootsreal(subst(third, 'z, z)), root -> subst(z, 'y, root))[1]);
    my(nested = concat([Vecrev(d[1]), Vecrev(d[2]), polcoef(d[3], 0), polcoef(d[4], 0), Vecrev(d[5]), 'z, 'y]));
    nested = subst(subst(nested, 'z, z), 'y, y);
    print_error(largest);
    print_terms(name, 2, [rounded(simplify(term), DIGITS[2]) | term <- concat(terms[1..plain], nested)]);
}

\\ Prints the P / Q, of `above` and `below` terms, that keeps the relative error small up to `high` and is exact at 0.
\\ Each pass solves for P - target Q, divided by the Q of the pass before (Loeb), with Lawson's weights.
fit_ratio(name, kind, above, below, target, at_zero, high) =
{
    my(points = nodes(0, high), values = apply(target, points), weights = vector(SAMPLES, i, 1), p, q = [1], errors);
    my(rows = matrix(SAMPLES, above + below - 2, i, j,
                     if(j < above, points[i]^j, -values[i] * points[i]^(j - above + 1))));
    for(pass = 1, 2 * REWEIGHTINGS,
        my(weighted = rows~ * matdiagonal(vector(SAMPLES, i, weights[i] / (values[i] * value_at(q, points[i]))^2)));
        my(terms = matsolve(weighted * rows, weighted * [value - at_zero | value <- values]~)~);
        p = concat(at_zero, terms[1..above - 1]);
        q = concat(1, terms[above..#terms]);
        errors = vector(SAMPLES, i, abs(value_at(p, points[i]) / value_at(q, points[i]) / values[i] - 1));
        if(pass > REWEIGHTINGS, weights = vector(SAMPLES, i, weights[i] * errors[i])));
    print_error(vecmax(errors));
    print_terms(Str(name, "_above"), kind, [rounded(term, DIGITS[kind]) | term <- p]);
    print_terms(Str(name, "_below"), kind, [rounded(term, DIGITS[kind]) | term <- q]);
}

\\ Prints a constant as a sum of parts, given the digits of each in both types. A short part times a small integer is
\\ exact. Parts that are rounded down are all positive, so they may multiply an infinity.
split(name, value, direction, lengths) =
{
    my(rest = [value, value]);
    for(number = 1, #lengths,
        my(part = vector(2, kind, rounded(rest[kind], lengths[number][kind], direction)));
        rest -= part;
        printf("#define %s_PART%d BY_PRECISION(%s, %s)\n", name, number, literal(part[1], 1), literal(part[2], 2)));
}

\\ The P for which f(r) is r + r^3 P(r^2), and 1 + r^2 P(r^2).
odd_tail(f) = z -> (f(sqrt(z)) / sqrt(z) - 1) / z;
even_tail(f) = z -> (f(sqrt(z)) - 1) / z;

exp_tail(r) = (expm1(r) - r) / r^2;
log_tail(z) = 2 * odd_tail(atanh)(z);
scaled_erfc(x) = exp(x^2) * erfc(x);
erf_ratio(z) = (1 - erfc(sqrt(z))) / sqrt(z);
stirling_tail(z) = my(x = 1 / sqrt(z)); x * (lngamma(x) - (x - 1 / 2) * log(x) + x - log(2 * Pi) / 2);

print("/* Written by coefficients.gp, which says what each polynomial approximates. Lowest terms first. */");
print("#ifndef ANYCL_BUILTINS_MATH_COEFFICIENTS_H\n#define ANYCL_BUILTINS_MATH_COEFFICIENTS_H\n");

split("LN2", log(2), floor, [[16, 42], DIGITS]);
split("LOG10_2", log(2) / log(10), floor, [[16, 42], DIGITS]);
split("MINUS_LN2", -log(2), floor, [[16, 42], DIGITS]);
split("MINUS_LOG10_2", -log(2) / log(10), floor, [[16, 42], DIGITS]);
split("LOG2_E", 1 / log(2), round, [DIGITS, DIGITS]);
split("LOG10_E", 1 / log(10), round, [DIGITS, DIGITS]);
split("HALF_PI", Pi / 2, round, [DIGITS, DIGITS, DIGITS]);
split("SHORT_HALF_PI", Pi / 2, round, [[24, 33], [24, 33], [24, 33], DIGITS]);
split("LOG2_3_HALVES", log(3 / 2) / log(2), round, [[16, 42], DIGITS]);

HALF_LN2 = 0.3467;
LOG_SQUARE = 0.02944;
fit_nested("exp", [5, 10], exp_tail, r -> r^2 / exp(r), -HALF_LN2, HALF_LN2);
fit("expm1", [5, 11], exp_tail, r -> r^2 / expm1(r), -HALF_LN2, HALF_LN2);
fit_nested("exp2", [6, 11], r -> (2^r - 1) / r, r -> r / 2^r, -0.5, 0.5);
fit_nested("exp10", [6, 11], r -> (10^r - 1) / r, r -> r / 10^r, -0.1506, 0.1506);
fit("native_exp2", [5, 0], r -> (2^r - 1) / r, r -> r / 2^r, 0, 1);
fit("native_log2", [8, 0], f -> log1p(f) / f / log(2), f -> 1, -0.2929, 0.4143);
fit("native_sin", [4, 0], odd_tail(sin), z -> z, 0, 1.6^2);
fit("native_cos", [4, 0], even_tail(cos), z -> z, 0, 1.6^2);
fit("sinh", [2, 5], odd_tail(sinh), z -> z, 0, HALF_LN2^2);
fit("cosh", [3, 5], even_tail(cosh), z -> z, 0, HALF_LN2^2);
fit("log", [8, 0], f -> (log1p(f) - f) / f^2, f -> f^2 / log1p(f), -0.2929, 0.4143);
fit("log_ratio", [0, 7], log_tail, z -> z / 2, 0, LOG_SQUARE);
fit("log2_ratio", [4, 0], z -> log_tail(z) / log(2), z -> z / 2, 0, LOG_SQUARE);
fit("log2_ratio", [0, 6], z -> log_tail(z) / log(2), z -> z / 2, 0, 0.01023);
\\ The sine of pi / 4 as a float lies just below a tie. Aiming a little low rounds it rightly, and equal to the cosine.
fit("sin", [3, 0], z -> odd_tail(sin)(z) - 2^-26, z -> z, 0, 0.83^2);
fit("sin", [0, 6], odd_tail(sin), z -> z, 0, 0.786^2);
fit("cos", [4, 0], even_tail(cos), z -> z, 0, 0.83^2);
fit("cos", [0, 6], even_tail(cos), z -> z, 0, 0.786^2);
fit_ratio("tan", 1, 2, 3, z -> tan(sqrt(z)) / sqrt(z), 1, 0.83^2);
fit_ratio("tan", 2, 4, 4, z -> tan(sqrt(z)) / sqrt(z), 1, 0.786^2);
fit("asin", [5, 12], odd_tail(asin), z -> z, 0, 0.25);
fit("atan", [8, 20], odd_tail(atan), z -> z, 0, 1);
fit_nested("short_atan", [0, 10], odd_tail(atan), z -> z, 0, 0.1716);
fit("erf", [9, 0], x -> -log(erfc(x)) / x, x -> x * erfc(x) / (1 - erfc(x)), 0, 4);
fit_ratio("erf", 2, 13, 13, erf_ratio, 2 / sqrt(Pi), 35);
fit_ratio("erfc", 1, 5, 6, scaled_erfc, 1, 10.2);
fit_ratio("erfc", 2, 10, 11, scaled_erfc, 1, 27.4);
fit("log_gamma", [8, 18], t -> lngamma(2 + t) / t, t -> 1, -0.5, 0.5);
fit("stirling", [4, 13], stirling_tail, sqrt, 0, 0.16);
fit("reciprocal_gamma", [0, 16], t -> (1 / gamma(1 + t) - 1) / t, t -> 1, -0.5, 0.5);

print("\n/* 2 / pi in words of 64 bits, from its whole part on. */");
words = strjoin([Strprintf("0x%x", word) | word <- two_over_pi_words], ", ");
printf("static constant ulong two_over_pi_words[] = {%s};\n\n#endif\n", words);
quit;
