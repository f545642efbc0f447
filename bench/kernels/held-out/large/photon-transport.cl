/* Monte Carlo transport of light through layers of tissue. Packets of photons hop, lose weight, scatter, and reflect
 * or refract at the boundaries. What they leave behind is tallied in fixed point. */
#define RINGS 32
#define DEPTHS 32
#define RING_WIDTH 0.02f
#define DEPTH_STEP 0.01f
#define FIXED_ONE 4096.0f
#define ROULETTE_WEIGHT 0.01f
#define ROULETTE_CHANCE 0.1f
#define MOST_HOPS 2000
#define NEARLY_ONE 0.99999f

enum fate { ALIVE, REFLECTED, TRANSMITTED, ABSORBED };
enum source { PENCIL, FLAT_BEAM, GAUSSIAN_BEAM };

/* The first and the last layer are the air on either side. */
typedef struct {
    float top, bottom;
    float absorption, scattering, anisotropy, refraction;
} layer;

typedef struct {
    float x, y, z;
    float ux, uy, uz;
    float weight;
    float path;       /* optical length so far */
    float depth_left; /* of the current hop, in mean free paths */
    int layer, hops;
} packet;

typedef struct {
    uint a, b, c, d;
} generator;

static uint scramble(uint word)
{
    word = (word ^ word >> 16) * 0x85ebca6bu;
    word = (word ^ word >> 13) * 0xc2b2ae35u;
    return word ^ word >> 16;
}

static void seed_generator(generator *g, uint seed)
{
    g->a = scramble(seed + 0x9e3779b9u);
    g->b = scramble(g->a + 1);
    g->c = scramble(g->b + 2);
    g->d = scramble(g->c + 3) | 1;
}

/* Above 0, and at most 1. */
static float uniform_share(generator *g)
{
    uint result = g->a + g->d, shifted = g->b << 9;
    g->c ^= g->a;
    g->d ^= g->b;
    g->b ^= g->c;
    g->a ^= g->d;
    g->c ^= shifted;
    g->d = rotate(g->d, 11u);
    return (float)((result >> 8) + 1) * 0x1p-24f;
}

static void launch_packet(packet *p, constant layer *layers, int source, float beam_radius, generator *g)
{
    float radius = 0;
    if (source == FLAT_BEAM)
        radius = beam_radius * sqrt(uniform_share(g));
    else if (source == GAUSSIAN_BEAM)
        radius = beam_radius * sqrt(-0.5f * log(uniform_share(g)));
    float angle = 2 * M_PI_F * uniform_share(g);
    float mismatch = (layers[0].refraction - layers[1].refraction) / (layers[0].refraction + layers[1].refraction);
    p->x = radius * cos(angle);
    p->y = radius * sin(angle);
    p->z = 0;
    p->ux = p->uy = 0;
    p->uz = 1;
    p->weight = 1 - mismatch * mismatch;
    p->path = p->depth_left = 0;
    p->layer = 1;
    p->hops = 0;
}

/* Returns whether a boundary cut the hop short. */
static bool hop(packet *p, constant layer *medium, generator *g)
{
    float extinction = medium->absorption + medium->scattering;
    if (p->depth_left <= 0)
        p->depth_left = -log(uniform_share(g));
    float reach = p->depth_left / extinction;
    float boundary = p->uz > 0 ? medium->bottom : medium->top;
    bool is_cut = p->uz != 0 && (boundary - p->z) / p->uz < reach;
    if (is_cut) {
        reach = (boundary - p->z) / p->uz;
        p->depth_left -= reach * extinction;
    } else {
        p->depth_left = 0;
    }
    p->x += reach * p->ux;
    p->y += reach * p->uy;
    p->z = is_cut ? boundary : p->z + reach * p->uz;
    p->path += reach * medium->refraction;
    p->hops++;
    return is_cut;
}

static float fresnel(float from, float to, float cosine_in, float *cosine_out)
{
    *cosine_out = cosine_in;
    if (from == to)
        return 0;
    float sine_square = from * from / (to * to) * (1 - cosine_in * cosine_in);
    if (sine_square >= 1)
        return 1;
    *cosine_out = sqrt(1 - sine_square);
    float across = (from * cosine_in - to * *cosine_out) / (from * cosine_in + to * *cosine_out);
    float within = (from * *cosine_out - to * cosine_in) / (from * *cosine_out + to * cosine_in);
    return 0.5f * (across * across + within * within);
}

static int meet_boundary(packet *p, constant layer *layers, int layer_count, generator *g)
{
    int next = p->uz > 0 ? p->layer + 1 : p->layer - 1;
    float from = layers[p->layer].refraction, to = layers[next].refraction, cosine;
    if (uniform_share(g) <= fresnel(from, to, fabs(p->uz), &cosine)) {
        p->uz = -p->uz;
        return ALIVE;
    }
    p->ux *= from / to;
    p->uy *= from / to;
    p->uz = copysign(cosine, p->uz);
    p->layer = next;
    return next == 0 ? REFLECTED : next == layer_count - 1 ? TRANSMITTED : ALIVE;
}

static int ring_of(const packet *p)
{
    return min((int)(sqrt(p->x * p->x + p->y * p->y) / RING_WIDTH), RINGS - 1);
}

static void drop_weight(packet *p, constant layer *medium, global int *absorbed)
{
    float lost = p->weight * medium->absorption / (medium->absorption + medium->scattering);
    p->weight -= lost;
    int depth = clamp((int)(p->z / DEPTH_STEP), 0, DEPTHS - 1);
    atomic_add(&absorbed[depth * RINGS + ring_of(p)], (int)(lost * FIXED_ONE + 0.5f));
}

/* Henyey and Greenstein's phase function. */
static float deflection_cosine(float anisotropy, generator *g)
{
    float share = uniform_share(g);
    if (anisotropy == 0)
        return 2 * share - 1;
    float term = (1 - anisotropy * anisotropy) / (1 - anisotropy + 2 * anisotropy * share);
    return clamp((1 + anisotropy * anisotropy - term * term) / (2 * anisotropy), -1.0f, 1.0f);
}

static void scatter(packet *p, float anisotropy, generator *g)
{
    float cosine = deflection_cosine(anisotropy, g), sine = sqrt(1 - cosine * cosine);
    float angle = 2 * M_PI_F * uniform_share(g);
    float sideways = sine * cos(angle), upwards = sine * sin(angle);
    float ux = sideways, uy = upwards, uz = p->uz > 0 ? cosine : -cosine;
    if (fabs(p->uz) < NEARLY_ONE) {
        float level = sqrt(p->ux * p->ux + p->uy * p->uy);
        ux = (p->ux * p->uz * sideways - p->uy * upwards) / level + p->ux * cosine;
        uy = (p->uy * p->uz * sideways + p->ux * upwards) / level + p->uy * cosine;
        uz = p->uz * cosine - sideways * level;
    }
    float scale = rsqrt(ux * ux + uy * uy + uz * uz);
    p->ux = ux * scale;
    p->uy = uy * scale;
    p->uz = uz * scale;
}

static int play_roulette(packet *p, generator *g)
{
    if (p->hops >= MOST_HOPS)
        return ABSORBED;
    if (p->weight >= ROULETTE_WEIGHT)
        return ALIVE;
    if (uniform_share(g) > ROULETTE_CHANCE)
        return ABSORBED;
    p->weight /= ROULETTE_CHANCE;
    return ALIVE;
}

/* Each work-item reports the weight that left through each side, and its optical path, weighted. */
kernel void transport(constant layer *layers, global int *absorbed, global float *escaped, int layer_count,
                      int packets, int source, float beam_radius)
{
    uint_id id = get_global_id(0);
    float reflected = 0, transmitted = 0, path = 0;
    for (int n = 0; n < packets; n++) {
        generator g;
        packet p;
        seed_generator(&g, (uint)id * packets + n);
        launch_packet(&p, layers, source, beam_radius, &g);
        int fate = ALIVE;
        while (fate == ALIVE) {
            if (hop(&p, &layers[p.layer], &g)) {
                fate = meet_boundary(&p, layers, layer_count, &g);
            } else {
                drop_weight(&p, &layers[p.layer], absorbed);
                scatter(&p, layers[p.layer].anisotropy, &g);
                fate = play_roulette(&p, &g);
            }
        }
        reflected += fate == REFLECTED ? p.weight : 0;
        transmitted += fate == TRANSMITTED ? p.weight : 0;
        path += fate == ABSORBED ? 0 : p.weight * p.path;
    }
    escaped[3 * id] = reflected;
    escaped[3 * id + 1] = transmitted;
    escaped[3 * id + 2] = path;
}
