/* größe */
#define VALUE \
 100
