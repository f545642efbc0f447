/* Moves an array of particle structs one step under gravity and drag, bouncing them off the floor. */
typedef struct {
    float x, y, z;
    float vx, vy, vz;
    float drag;
    int age;
} particle;

kernel void step_particles(global const particle *in, global particle *out, float dt, int n)
{
    int_id i = get_global_id(0);
    if (i >= n)
        return;
    particle p = in[i];
    float keep = 1.0f - p.drag * dt;
    p.vx *= keep;
    p.vy = p.vy * keep - 9.81f * dt;
    p.vz *= keep;
    if (p.y < 0.0f) {
        p.y = -p.y;
        p.vy = -0.8f * p.vy;
    }
    p.x += p.vx * dt;
    p.y += p.vy * dt;
    p.z += p.vz * dt;
    p.age++;
    out[i] = p;
}
