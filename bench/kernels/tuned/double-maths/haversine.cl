/* The great-circle distance in kilometres from one place to many. Angles are in degrees. */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void distances(global const double *latitudes, global const double *longitudes, global double *kilometres,
                      double from_latitude, double from_longitude)
{
    uint_id i = get_global_id(0);
    double a = radians(from_latitude), b = radians(latitudes[i]);
    double north = sin((b - a) / 2), east = sin(radians(longitudes[i] - from_longitude) / 2);
    double h = north * north + cos(a) * cos(b) * east * east;
    kilometres[i] = 2 * 6371.0 * atan2(sqrt(h), sqrt(1 - h));
}
