/* Traces paths through spheres in a bounding-volume hierarchy, over a chequered floor, under a sun and a sky. */
#define STACK_SIZE 16
#define BOUNCES 5
#define FAR_AWAY 1e30f
#define NEAREST 1e-2f
#define FLOOR (-1)
#define NOTHING (-2)

enum material { MATTE, METAL, GLASS, LAMP };

typedef struct {
    float x, y, z;
} vector;

typedef struct {
    vector origin, direction;
} ray;

typedef struct {
    vector centre, colour;
    float radius, roughness;
    int material;
} sphere;

/* A leaf has `count` spheres from `first`. Any other node has none, and its children are at `first`. */
typedef struct {
    vector low, high;
    int first, count;
} node;

typedef struct {
    float t;
    int object;
} hit;

static vector make_vector(float x, float y, float z)
{
    vector v = {x, y, z};
    return v;
}

static vector along(vector a, vector b, float t)
{
    return make_vector(a.x + t * b.x, a.y + t * b.y, a.z + t * b.z);
}

static vector scaled(vector a, float factor)
{
    return make_vector(a.x * factor, a.y * factor, a.z * factor);
}

static vector times(vector a, vector b)
{
    return make_vector(a.x * b.x, a.y * b.y, a.z * b.z);
}

static float inner(vector a, vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static vector unit(vector a)
{
    return scaled(a, rsqrt(inner(a, a)));
}

static float random_share(uint *state)
{
    *state = *state * 747796405u + 2891336453u;
    uint word = (*state >> ((*state >> 28) + 4) ^ *state) * 277803737u;
    return (float)((word >> 22 ^ word) >> 8) * 0x1p-24f;
}

static vector random_direction(uint *state)
{
    float z = 2 * random_share(state) - 1;
    float angle = 2 * M_PI_F * random_share(state), radius = sqrt(1 - z * z);
    return make_vector(radius * cos(angle), radius * sin(angle), z);
}

static bool enters_box(const node *box, vector origin, vector inverse, float limit)
{
    vector a = times(along(box->low, origin, -1), inverse), b = times(along(box->high, origin, -1), inverse);
    float enter = fmax(fmax(fmin(a.x, b.x), fmin(a.y, b.y)), fmax(fmin(a.z, b.z), 0.0f));
    float leave = fmin(fmin(fmax(a.x, b.x), fmax(a.y, b.y)), fmin(fmax(a.z, b.z), limit));
    return enter <= leave;
}

static float meet_sphere(global const sphere *ball, const ray *r)
{
    vector offset = along(ball->centre, r->origin, -1);
    float middle = inner(offset, r->direction);
    vector miss = along(offset, r->direction, -middle);
    float square = ball->radius * ball->radius - inner(miss, miss);
    if (square < 0)
        return FAR_AWAY;
    float reach = sqrt(square);
    return middle - reach > NEAREST ? middle - reach : middle + reach > NEAREST ? middle + reach : FAR_AWAY;
}

static hit trace(global const node *nodes, global const sphere *spheres, const ray *r, bool takes_any)
{
    hit best = {FAR_AWAY, NOTHING};
    if (r->direction.y < 0 && r->origin.y > 0) {
        best.t = -r->origin.y / r->direction.y;
        best.object = FLOOR;
    }
    vector inverse = make_vector(1 / r->direction.x, 1 / r->direction.y, 1 / r->direction.z);
    int stack[STACK_SIZE], depth = 1;
    stack[0] = 0;
    while (depth > 0) {
        node current = nodes[stack[--depth]];
        if (!enters_box(&current, r->origin, inverse, best.t))
            continue;
        if (current.count == 0) {
            stack[depth++] = current.first + 1;
            stack[depth++] = current.first;
        }
        for (int i = current.first; i < current.first + current.count; i++) {
            float t = meet_sphere(&spheres[i], r);
            if (t < best.t) {
                best.t = t;
                best.object = i;
                if (takes_any)
                    return best;
            }
        }
    }
    return best;
}

static vector reflected(vector direction, vector normal)
{
    return along(direction, normal, -2 * inner(direction, normal));
}

static vector through_glass(vector direction, vector normal, uint *state)
{
    float cosine = -inner(direction, normal), ratio = 1 / 1.5f;
    if (cosine < 0) {
        normal = scaled(normal, -1);
        cosine = -cosine;
        ratio = 1.5f;
    }
    float square = 1 - ratio * ratio * (1 - cosine * cosine);
    float reflectance = 0.04f + 0.96f * pow(fmax(1 - cosine, 0.0f), 5.0f);
    if (square < 0 || random_share(state) < reflectance)
        return reflected(direction, normal);
    return along(scaled(direction, ratio), normal, ratio * cosine - sqrt(square));
}

static sphere floor_at(vector point)
{
    float shade = ((int)floor(point.x) + (int)floor(point.z)) & 1 ? 0.3f : 0.7f;
    sphere surface = {{point.x, -1, point.z}, {shade, shade, shade}, 1, 0, MATTE};
    return surface;
}

static vector follow_path(global const node *nodes, global const sphere *spheres, ray r, uint *state)
{
    const vector sun = {0.48f, 0.8f, -0.36f};
    vector light = {0, 0, 0}, filter = {1, 1, 1};
    for (int bounce = 0; bounce < BOUNCES; bounce++) {
        hit found = trace(nodes, spheres, &r, false);
        if (found.object == NOTHING) {
            vector sky = along(make_vector(0.8f, 0.8f, 0.9f), make_vector(-0.5f, -0.3f, 0), r.direction.y);
            return along(light, times(filter, sky), 1);
        }
        r.origin = along(r.origin, r.direction, found.t);
        sphere surface;
        if (found.object == FLOOR) {
            r.origin.y = 0;
            surface = floor_at(r.origin);
        } else {
            surface = spheres[found.object];
        }
        vector normal = unit(along(r.origin, surface.centre, -1));
        filter = times(filter, surface.colour);
        if (surface.material == LAMP)
            return along(light, filter, 4);
        if (surface.material == MATTE) {
            ray shadow = {r.origin, sun};
            if (inner(normal, sun) > 0 && trace(nodes, spheres, &shadow, true).object == NOTHING)
                light = along(light, filter, inner(normal, sun));
            r.direction = along(normal, random_direction(state), 0.999f);
        } else if (surface.material == METAL) {
            r.direction = along(reflected(r.direction, normal), random_direction(state), surface.roughness);
        } else {
            r.direction = through_glass(r.direction, normal, state);
        }
        r.direction = unit(r.direction);

        if (bounce >= 2) {
            float survival = fmax(filter.x, fmax(filter.y, filter.z));
            if (random_share(state) >= survival)
                break;
            filter = scaled(filter, 1 / survival);
        }
    }
    return light;
}

kernel void render(global const node *nodes, global const sphere *spheres, global vector *picture, int width,
                   int height, int samples)
{
    int_id x = get_global_id(0), y = get_global_id(1);
    uint state = (uint)(y * width + x) * 2654435761u;
    vector sum = {0, 0, 0};
    for (int sample = 0; sample < samples; sample++) {
        float across = (x + random_share(&state) - 0.5f * width) / height;
        float down = (y + random_share(&state)) / height;
        ray r = {{0, 4, -11}, unit(make_vector(across, 0.1f - down, 1))};
        sum = along(sum, follow_path(nodes, spheres, r, &state), 1.0f / samples);
    }
    picture[y * width + x] = sum;
}
