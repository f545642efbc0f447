# Draws the two quickest rounds of a trace, from wait to wait, for the manual: jq -rf draw-trace.jq trace.json >docs/trace.svg
(.traceEvents | map(select(.name == "thread_name") | {key: (.tid | tostring), value: .args.name}) | from_entries) as $names
| [.traceEvents[] | select(.ph == "X")] as $all
| ($all | map(select(.cat == "wait") | .ts + .dur)) as $ends
| ([range(2; $ends | length) | [$ends[. - 2], $ends[.]]] | min_by(.[1] - .[0])) as [$start, $last]
| ($all | map(select(.ts >= $start and .ts < $last))) as $slices
| (($slices | map(.ts + .dur) | max) - $start) as $length
| ($slices | map(.tid) | unique) as $tracks
| def x: (. - $start) / $length * 860 + 10 | . * 10 | round / 10;
  def y: . as $track | ($tracks | index($track)) * 52 + 44;
  "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"880\" height=\"\($tracks | length * 52 + 30)\" font-family=\"sans-serif\" font-size=\"12\">",
  "<rect width=\"100%\" height=\"100%\" fill=\"white\"/>",
  (range(0; $length - 200; 500) | "<text x=\"\(. + $start | x)\" y=\"14\" fill=\"#666\">|\(. / 1000) ms</text>"),
  ($tracks[] | "<text x=\"10\" y=\"\(y - 5)\">\($names[tostring] // "main thread" | @html)</text>"),
  ($slices[] | (.ts | x) as $left | ((.ts + .dur | x) - $left | . * 10 | round / 10) as $width
   | "<rect x=\"\($left)\" y=\"\(.tid | y)\" width=\"\($width)\" height=\"24\" stroke=\"white\" fill=\"\({kernel: "#7fb2e5", transfer: "#f2c078", build: "#a5d6a7", wait: "#d9d9d9"}[.cat])\"/>",
     ((.name | split(" ")[0] | select(length * 6.5 < $width - 4)) as $word
      | "<text x=\"\($left + 3)\" y=\"\((.tid | y) + 16)\">\($word | @html)</text>")),
  "</svg>"
