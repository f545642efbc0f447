# The geometric mean, over the items of one table of saved results, of another library's time over AnyCL's. A library that
# runs on PoCL and on Intel's runtime has the lesser of its two times.
$1 == table && $4 + 0 > 0 && $4 != "nan" {
    side = $3 == "PoCL" || $3 == "Intel" ? "the faster peer" : $3
    if (!((side, $2) in least) || $4 + 0 < least[side, $2])
        least[side, $2] = $4 + 0
    sides[side]
    items[$2]
}

END {
    for (side in sides) {
        sum = count = 0
        for (item in items) {
            if (side != "AnyCL" && (side, item) in least && ("AnyCL", item) in least) {
                ratio = least[side, item] / least["AnyCL", item]
                worst = count++ && worst < ratio ? worst : ratio
                sum += log(ratio)
            }
        }
        if (count)
            printf "speed-up over %s, geometric mean of %d: %.2f (least %.2f)\n", side, count, exp(sum / count), worst
    }
}
