/* A field of spheres, in an order that keeps each half, quarter and so on together. */
#include "kernels/as_c.h"

#include "path-tracer.cl"

enum { SPHERES = 64, IN_LEAF = 2, LEAVES = SPHERES / IN_LEAF, NODES = 2 * LEAVES - 1 };

static int even_bits(int value)
{
    return (value & 1) | (value >> 1 & 2) | (value >> 2 & 4);
}

static sphere *new_spheres(struct workload *w)
{
    static const int materials[] = {MATTE, MATTE, MATTE, MATTE, METAL, METAL, GLASS, LAMP};
    sphere *spheres = new_array(w, SPHERES, sizeof *spheres);
    for (int i = 0; i < SPHERES; i++) {
        sphere *ball = &spheres[i];
        ball->radius = next_float(w, 0.3f, 0.7f);
        ball->centre = make_vector(1.5f * even_bits(i) - 5, ball->radius, 1.5f * even_bits(i >> 1) - 5);
        ball->colour.x = next_float(w, 0.3f, 0.95f);
        ball->colour.y = next_float(w, 0.3f, 0.95f);
        ball->colour.z = next_float(w, 0.3f, 0.95f);
        ball->roughness = next_float(w, 0, 0.3f);
        ball->material = materials[next_random(w) % 8];
    }
    return spheres;
}

static void enclose(node *box, vector low, vector high)
{
    box->low = make_vector(fmin(box->low.x, low.x), fmin(box->low.y, low.y), fmin(box->low.z, low.z));
    box->high = make_vector(fmax(box->high.x, high.x), fmax(box->high.y, high.y), fmax(box->high.z, high.z));
}

static node *new_hierarchy(struct workload *w, const sphere *spheres)
{
    const vector ones = {1, 1, 1};
    node *nodes = new_array(w, NODES, sizeof *nodes);
    for (int i = NODES - 1; i >= 0; i--) {
        const int leaf = i - (LEAVES - 1);
        node *box = &nodes[i];
        *box = (node){scaled(ones, FAR_AWAY), scaled(ones, -FAR_AWAY), leaf < 0 ? 2 * i + 1 : leaf * IN_LEAF,
                      leaf < 0 ? 0 : IN_LEAF};
        for (const sphere *ball = spheres + box->first; ball < spheres + box->first + box->count; ball++)
            enclose(box, along(ball->centre, ones, -ball->radius), along(ball->centre, ones, ball->radius));
        for (int child = box->first; leaf < 0 && child < box->first + 2; child++)
            enclose(box, nodes[child].low, nodes[child].high);
    }
    return nodes;
}

void describe_path_tracer(struct workload *w)
{
    enum { WIDTH = 256, HEIGHT = 160, SAMPLES = 2 };
    sphere *spheres = new_spheres(w);
    node *nodes = new_hierarchy(w, spheres);
    vector *picture = new_array(w, WIDTH * HEIGHT, sizeof *picture);
    const struct range range = range_2d(WIDTH, HEIGHT, 8, 8);
    LAUNCH(w, "render", range, ARRAY(nodes), ARRAY(spheres), ARRAY(picture), INT(WIDTH), INT(HEIGHT), INT(SAMPLES));
    FOR_EACH_ITEM (range)
        render(nodes, spheres, picture, WIDTH, HEIGHT, SAMPLES);
    check(w, picture, CHECK_FLOATS, 1e-3);
    excuse_share(w, picture, 0.005);
}
