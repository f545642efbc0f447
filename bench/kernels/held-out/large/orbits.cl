/* Carries satellites forward in double precision, with adaptive Runge-Kutta steps. The forces are the Earth's zonal
 * harmonics, drag, the Sun and the Moon, and sunlight. Lengths are in kilometres and times in seconds. */

#define EARTH_MU 398600.4418
#define EARTH_RADIUS 6378.137
#define EARTH_SPIN 7.292115e-5
#define SUN_MU 1.32712440018e11
#define SUN_DISTANCE 1.495978707e8
#define MOON_MU 4902.8
#define MOON_DISTANCE 384400.0
#define LIGHT_PRESSURE 4.56e-9
#define TURN 6.283185307179586
#define DAY 86400.0
#define HIGHEST_DEGREE 6
#define AIR_BANDS 8
#define STAGES 6
#define MOST_STEPS 500

typedef struct {
    double x, y, z;
} vector;

typedef struct {
    vector position, velocity;
} state;

typedef struct {
    double axis, eccentricity, inclination, node, perigee, mean_anomaly;
    double area_over_mass;
} satellite;

constant double zonal_terms[HIGHEST_DEGREE + 1] = {0, 0, 1.08263e-3, -2.5327e-6, -1.6196e-6, -2.273e-7, 5.407e-7};

/* The height at which a band starts, its density there, and its scale height. */
constant double air_bands[AIR_BANDS][3] = {
    {150, 2.1e-9, 22.5}, {200, 2.8e-10, 37.1}, {300, 2.4e-11, 53.6}, {400, 3.7e-12, 58.5},
    {500, 7.0e-13, 63.8}, {600, 1.5e-13, 71.8}, {800, 1.2e-14, 124.6}, {1000, 3.0e-15, 268.0},
};

/* Fehlberg's pair of orders four and five. */
constant double stage_times[STAGES] = {0, 1.0 / 4, 3.0 / 8, 12.0 / 13, 1, 1.0 / 2};
constant double stage_weights[STAGES][STAGES - 1] = {
    {0, 0, 0, 0, 0},
    {1.0 / 4, 0, 0, 0, 0},
    {3.0 / 32, 9.0 / 32, 0, 0, 0},
    {1932.0 / 2197, -7200.0 / 2197, 7296.0 / 2197, 0, 0},
    {439.0 / 216, -8, 3680.0 / 513, -845.0 / 4104, 0},
    {-8.0 / 27, 2, -3544.0 / 2565, 1859.0 / 4104, -11.0 / 40},
};
constant double result_weights[STAGES] = {16.0 / 135, 0, 6656.0 / 12825, 28561.0 / 56430, -9.0 / 50, 2.0 / 55};
constant double error_weights[STAGES] = {1.0 / 360, 0, -128.0 / 4275, -2197.0 / 75240, 1.0 / 50, 2.0 / 55};

static vector make_vector(double x, double y, double z)
{
    vector v = {x, y, z};
    return v;
}

static vector along(vector a, vector b, double t)
{
    return make_vector(a.x + t * b.x, a.y + t * b.y, a.z + t * b.z);
}

static double inner(vector a, vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static vector turn_about_z(vector v, double angle)
{
    double c = cos(angle), s = sin(angle);
    return make_vector(c * v.x - s * v.y, s * v.x + c * v.y, v.z);
}

static vector turn_about_x(vector v, double angle)
{
    double c = cos(angle), s = sin(angle);
    return make_vector(v.x, c * v.y - s * v.z, s * v.y + c * v.z);
}

static double solve_kepler(double mean_anomaly, double eccentricity)
{
    double anomaly = mean_anomaly;
    for (int i = 0; i < 20; i++) {
        double change = (anomaly - eccentricity * sin(anomaly) - mean_anomaly) / (1 - eccentricity * cos(anomaly));
        anomaly -= change;
        if (fabs(change) < 1e-13)
            break;
    }
    return anomaly;
}

static vector out_of_plane(vector v, const satellite *s)
{
    return turn_about_z(turn_about_x(turn_about_z(v, s->perigee), s->inclination), s->node);
}

static state first_state(const satellite *s)
{
    double anomaly = solve_kepler(s->mean_anomaly, s->eccentricity);
    double c = cos(anomaly), n = sin(anomaly), flattening = sqrt(1 - s->eccentricity * s->eccentricity);
    double speed = sqrt(EARTH_MU / s->axis) / (1 - s->eccentricity * c);
    state first;
    first.position = out_of_plane(make_vector(s->axis * (c - s->eccentricity), s->axis * flattening * n, 0), s);
    first.velocity = out_of_plane(make_vector(-speed * n, speed * flattening * c, 0), s);
    return first;
}

/* Legendre's polynomials and their slopes come from their recurrences. */
static vector earth_gravity(vector position, double radius)
{
    double sine = position.z / radius, ratio = EARTH_RADIUS / radius, power = ratio;
    double older = 1, value = sine, slope = 1, outwards = -1, northwards = 0;
    for (int n = 2; n <= HIGHEST_DEGREE; n++) {
        double next = ((2 * n - 1) * sine * value - (n - 1) * older) / n;
        slope = n * value + sine * slope;
        older = value;
        value = next;
        power *= ratio;
        outwards += zonal_terms[n] * power * ((n + 1) * value + sine * slope);
        northwards -= zonal_terms[n] * power * slope;
    }
    double strength = EARTH_MU / (radius * radius);
    return along(make_vector(0, 0, strength * northwards), position, strength * outwards / radius);
}

static vector add_drag(vector sum, const state *s, double height, double area_over_mass)
{
    if (height > 1500)
        return sum;
    int band = 0;
    while (band < AIR_BANDS - 1 && height >= air_bands[band + 1][0])
        band++;
    double density = air_bands[band][1] * exp((air_bands[band][0] - height) / air_bands[band][2]);
    vector wind = along(s->velocity, make_vector(s->position.y, -s->position.x, 0), EARTH_SPIN);
    return along(sum, wind, -1100 * density * area_over_mass * sqrt(inner(wind, wind)));
}

static vector on_ecliptic(double radius, double longitude)
{
    double s = radius * sin(longitude);
    return make_vector(radius * cos(longitude), 0.917482 * s, 0.397777 * s);
}

static vector add_third_body(vector sum, vector position, vector body, double mu)
{
    vector towards = along(body, position, -1);
    double square = inner(towards, towards), body_square = inner(body, body);
    return along(along(sum, towards, mu * rsqrt(square) / square), body, -mu * rsqrt(body_square) / body_square);
}

static vector add_sunlight(vector sum, vector position, vector sun, double area_over_mass)
{
    double sunwards = inner(position, sun) / SUN_DISTANCE, lit = 1;
    if (sunwards < 0) {
        double off_axis = sqrt(fmax(inner(position, position) - sunwards * sunwards, 0.0));
        lit = fmin(fmax((off_axis - EARTH_RADIUS) / 60 + 0.5, 0.0), 1.0);
    }
    return along(sum, sun, -1.3 * lit * LIGHT_PRESSURE * area_over_mass / SUN_DISTANCE);
}

static state rate_of_change(const state *s, double seconds, double area_over_mass)
{
    double radius = sqrt(inner(s->position, s->position));
    vector sun = on_ecliptic(SUN_DISTANCE, 4.9 + TURN * seconds / (365.25 * DAY));
    vector moon = on_ecliptic(MOON_DISTANCE, 3.8 + TURN * seconds / (27.32 * DAY));
    vector sum = add_drag(earth_gravity(s->position, radius), s, radius - EARTH_RADIUS, area_over_mass);
    sum = add_third_body(add_third_body(sum, s->position, sun, SUN_MU), s->position, moon, MOON_MU);
    state rate = {s->velocity, add_sunlight(sum, s->position, sun, area_over_mass)};
    return rate;
}

static void add_rate(state *s, const state *rate, double seconds)
{
    s->position = along(s->position, rate->position, seconds);
    s->velocity = along(s->velocity, rate->velocity, seconds);
}

/* Returns the estimated error in position. */
static double try_step(state *next, const state *s, double seconds, double size, double area_over_mass)
{
    state rates[STAGES];
    vector error = {0, 0, 0};
    *next = *s;
    for (int stage = 0; stage < STAGES; stage++) {
        state trial = *s;
        for (int i = 0; i < stage; i++)
            add_rate(&trial, &rates[i], size * stage_weights[stage][i]);
        rates[stage] = rate_of_change(&trial, seconds + size * stage_times[stage], area_over_mass);
        add_rate(next, &rates[stage], size * result_weights[stage]);
        error = along(error, rates[stage].position, size * error_weights[stage]);
    }
    return sqrt(inner(error, error));
}

kernel void propagate(global const satellite *satellites, global state *states, double duration, double tolerance)
{
    int_id id = get_global_id(0);
    const satellite own = satellites[id];
    state s = first_state(&own), next;
    double seconds = 0, size = 30;
    for (int steps = 0; steps < MOST_STEPS && seconds < duration; steps++) {
        size = fmin(size, duration - seconds);
        double error = try_step(&next, &s, seconds, size, own.area_over_mass);
        if (error <= tolerance) {
            s = next;
            seconds += size;
        }
        size *= fmin(fmax(0.85 * pow(tolerance / (error + 1e-30), 0.2), 0.2), 4.0);
    }
    states[id] = s;
}
