/* Draws the speed over the faster peer as pairs of bars on a logarithmic axis: a row of programs, then one of kernels.
 * A row with no results is left out. */
#include "failure.h"
#include "kernels/suite.h"
#include "programs.h"
#include "sections.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 900, LEFT = 44, RIGHT = 12, HEADER = 50, SERIES = 2, MAX_COLUMNS = 64, PANEL_GAP = 1 };

/* Within a row. */
enum { TOP = 48, BOTTOM = 240, LEVEL_LABELS = 44, SLANTED_LABELS = 105 };

static const char *const colours[SERIES] = {"#1f6fb2", "#f0a030"};

struct column {
    const char *name;
    double ratios[SERIES];
};

struct panel {
    char caption[2 * NAME_SIZE];
    struct column columns[MAX_COLUMNS];
    size_t count;
};

struct row {
    const char *title, *legends[SERIES];
    bool has_room; /* for level labels, and a number on each bar */
    struct panel panels[BENCHMARK_SETS];
    size_t panel_count;
};

/* The axis runs between powers of two. */
struct layout {
    double lowest_power, highest_power, column_width;
};

static int by_falling_ratio(const void *left, const void *right)
{
    double a = fmax(((const struct column *)left)->ratios[0], 0),
           b = fmax(((const struct column *)right)->ratios[0], 0);
    return (a < b) - (a > b);
}

static void add_programs(struct row *row, const struct results *results)
{
    const struct programs programs = find_programs(results);
    if (!programs.count)
        return;
    struct panel *panel = &row->panels[row->panel_count++];
    snprintf(panel->caption, sizeof panel->caption, "Geometric mean of %zu: %.2f&#215;", programs.count, programs.mean);
    for (const struct program *program = programs.list; program < programs.list + programs.count; program++)
        panel->columns[panel->count++] =
            (struct column){program->name, {program->summary.mean, program->summary.least}};
    qsort(panel->columns, panel->count, sizeof *panel->columns, by_falling_ratio);
}

static void add_kernels(struct row *row, const struct benchmark_set *set, const struct results *results)
{
    char narrow[NAME_SIZE], wide[NAME_SIZE];
    snprintf(narrow, sizeof narrow, "%s-32", set->name);
    snprintf(wide, sizeof wide, "%s-64", set->name);
    const struct summary summaries[SERIES] = {results_summarize(results, narrow), results_summarize(results, wide)};
    if (!summaries[0].count && !summaries[1].count)
        return;
    struct panel *panel = &row->panels[row->panel_count++];
    /* The other kernels' panels have room for a word or two. */
    if (set->family == FAMILY_SUB_GROUPS)
        snprintf(panel->caption, sizeof panel->caption, "Sub-groups");
    else if (set->family == FAMILY_LARGE)
        snprintf(panel->caption, sizeof panel->caption, "%s", set->is_held_out ? "held-out" : "Large: tuned");
    else
        snprintf(panel->caption, sizeof panel->caption, "Small, %s: %.2f&#215; and %.2f&#215;", set->name,
                 summaries[0].mean, summaries[1].mean);
    for (const struct benchmark *const *group = set->groups; *group; group++)
        for (const struct benchmark *kernel = *group; kernel->name && panel->count < MAX_COLUMNS; kernel++)
            panel->columns[panel->count++] = (struct column){
                kernel->name,
                {results_speedup(results, narrow, kernel->name), results_speedup(results, wide, kernel->name)}};
    qsort(panel->columns, panel->count, sizeof *panel->columns, by_falling_ratio);
}

static struct layout lay_out(const struct row *row)
{
    double least = 0.5, most = 2;
    size_t columns = PANEL_GAP * (row->panel_count - 1);
    for (const struct panel *panel = row->panels; panel < row->panels + row->panel_count; panel++) {
        columns += panel->count;
        for (size_t i = 0; i < panel->count * SERIES; i++) {
            least = fmin(least, panel->columns[i / SERIES].ratios[i % SERIES]);
            most = fmax(most, panel->columns[i / SERIES].ratios[i % SERIES]);
        }
    }
    return (struct layout){floor(log2(least)), ceil(log2(most)), (double)(WIDTH - LEFT - RIGHT) / (double)columns};
}

static double height_of(const struct layout *layout, double ratio)
{
    return BOTTOM -
           (BOTTOM - TOP) * (log2(ratio) - layout->lowest_power) / (layout->highest_power - layout->lowest_power);
}

static int row_height(const struct row *row)
{
    return row->panel_count ? BOTTOM + (row->has_room ? LEVEL_LABELS : SLANTED_LABELS) : 0;
}

static void print_escaped(const char *text)
{
    for (; *text; text++) {
        if (*text == '<' || *text == '>' || *text == '&')
            printf("&#%d;", *text);
        else
            putchar(*text);
    }
}

static void draw_header(int height, const char *subtitle)
{
    printf("<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d' "
           "font-family='sans-serif' font-size='12' fill='#222'>\n",
           WIDTH, height, WIDTH, height);
    printf("<rect width='100%%' height='100%%' fill='white'/>\n"
           "<text x='%d' y='22' font-size='16' font-weight='bold'>"
           "AnyCL's speed over the faster of PoCL and Intel's runtime</text>\n"
           "<text x='%d' y='41' fill='#555'>",
           LEFT, LEFT);
    print_escaped(subtitle);
    puts("</text>");
}

static void draw_frame(const struct row *row, const struct layout *layout)
{
    printf("<text x='%d' y='16' font-size='14' font-weight='bold'>%s</text>\n", LEFT, row->title);
    for (int s = 0; s < SERIES; s++) {
        int x = WIDTH - RIGHT - 110 * (SERIES - s);
        printf("<rect x='%d' y='6' width='11' height='11' fill='%s'/><text x='%d' y='16'>%s</text>\n", x, colours[s],
               x + 15, row->legends[s]);
    }
    for (int power = (int)layout->lowest_power; power <= (int)layout->highest_power; power++) {
        double y = height_of(layout, exp2(power));
        printf("<path d='M%d %.1fH%d' stroke='%s'/><text x='%d' y='%.1f' text-anchor='end'>%s%g&#215;</text>\n", LEFT,
               y, WIDTH - RIGHT, power ? "#ddd" : "#333", LEFT - 5, y + 4, power < 0 ? "1/" : "", exp2(abs(power)));
    }
}

static void draw_column(const struct row *row, const struct layout *layout, const struct column *column, double x)
{
    const double bar_width = layout->column_width * 0.8 / SERIES, base = height_of(layout, 1);
    for (int s = 0; s < SERIES; s++) {
        double y = height_of(layout, column->ratios[s]);
        if (isnan(y))
            continue;
        printf("<rect x='%.1f' y='%.1f' width='%.1f' height='%.1f' fill='%s'/>", x + s * bar_width, fmin(y, base),
               bar_width, fabs(y - base), colours[s]);
        if (row->has_room)
            printf("<text x='%.1f' y='%.1f' text-anchor='middle'>%.2f</text>", x + (s + 0.5) * bar_width,
                   fmin(y, base) - 3, column->ratios[s]);
    }
    if (row->has_room)
        printf("<text x='%.1f' y='%d' text-anchor='middle'>%s</text>\n", x + bar_width, BOTTOM + 18, column->name);
    else
        printf("<text transform='translate(%.1f %d) rotate(-60)' text-anchor='end' font-size='11'>%s</text>\n",
               x + layout->column_width * 0.6, BOTTOM + 10, column->name);
}

static void draw_row(const struct row *row, int top)
{
    if (!row->panel_count)
        return;
    const struct layout layout = lay_out(row);
    printf("<g transform='translate(0 %d)'>\n", top);
    draw_frame(row, &layout);
    double x = LEFT;
    for (const struct panel *panel = row->panels; panel < row->panels + row->panel_count; panel++) {
        printf("<text x='%.1f' y='%d'>%s</text>\n", x, TOP - 14, panel->caption);
        for (size_t i = 0; i < panel->count; i++)
            draw_column(row, &layout, &panel->columns[i], x + (double)i * layout.column_width);
        x += (double)(panel->count + PANEL_GAP) * layout.column_width;
    }
    puts("</g>");
}

void draw_chart(const struct options *options, struct results *results)
{
    static struct row programs = {
        .title = "Real programs", .legends = {"mean of items", "weakest item"}, .has_room = true};
    static struct row kernels = {.title = "Kernels", .legends = {"32-bit ids", "64-bit ids"}};
    if (results->runtime_count < 2)
        fail("a chart needs loaded results of two runtimes or more");
    add_programs(&programs, results);
    for (size_t i = 0; i < BENCHMARK_SETS; i++)
        add_kernels(&kernels, &benchmark_sets[i], results);

    draw_header(HEADER + row_height(&programs) + row_height(&kernels), options->title ? options->title : "");
    draw_row(&programs, HEADER);
    draw_row(&kernels, HEADER + row_height(&programs));
    puts("</svg>");
}
