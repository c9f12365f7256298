#include "terrain/delaunay.h"

#include <stdlib.h>

#include <libqhull_r/libqhull_r.h>

#include "base/numbers.h"

/* The points of a border lie in one line, which on the hull costs qhull much merging and can leave
 * flat triangles. Three outliers take the hull instead. They are beyond every circumcircle of the
 * chunk, since points keep a margin from the borders, so they change no triangle within it. */
static const coordT outliers[][2] = {{-4, -2}, {5, -2.5}, {0.25, 6}};

struct work {
    qhT qhull;
    coordT coordinates[POINTS_MAX + COUNT_OF(outliers)][2];
};

static void keep_facet(qhT *qh, const facetT *facet, const struct points *points,
                       struct triangles *triangles)
{
    int ids[3];
    for (int corner = 0; corner < 3; corner++) {
        const vertexT *vertex = SETelemt_(facet->vertices, corner, vertexT);
        ids[corner] = qh_pointid(qh, vertex->point);
        if (ids[corner] < 0 || ids[corner] >= points->count)
            return;
    }
    const float *x = points->x, *z = points->z;
    const int a = ids[0], b = ids[1], c = ids[2];
    const double area = ((double)x[b] - x[a]) * ((double)z[c] - z[a]) -
                        ((double)z[b] - z[a]) * ((double)x[c] - x[a]);
    if (area == 0 || triangles->count == TRIANGLES_MAX)
        return;
    uint16_t *corners = triangles->corners[triangles->count++];
    corners[0] = a;
    corners[1] = area > 0 ? b : c;
    corners[2] = area > 0 ? c : b;
}

bool delaunay_triangulate(const struct points *points, struct triangles *triangles,
                          struct error *error)
{
    struct work *work = malloc(sizeof *work);
    if (!work)
        return error_set(error, "out of memory for a chunk's triangles");
    const int count = points->count + COUNT_OF(outliers);
    for (int i = 0; i < count; i++) {
        work->coordinates[i][0] = i < points->count ? points->x[i] : outliers[i - points->count][0];
        work->coordinates[i][1] = i < points->count ? points->z[i] : outliers[i - points->count][1];
    }

    /* Delaunay; triangles only; no report of rounding. */
    char options[] = "qhull d Qt Pp";
    qhT *qh = &work->qhull;
    qh_zero(qh, stderr);
    const int status = qh_new_qhull(qh, 2, count, work->coordinates[0], False, options, NULL, NULL);
    triangles->count = 0;
    for (const facetT *facet = qh->facet_list; !status && facet->next; facet = facet->next)
        if (!facet->upperdelaunay)
            keep_facet(qh, facet, points, triangles);

    int blocks_left, bytes_left;
    qh_freeqhull(qh, !qh_ALL);
    qh_memfreeshort(qh, &blocks_left, &bytes_left);
    free(work);
    return !status || error_set(error, "qhull failed with status %d on chunk %d, %d", status,
                                points->column, points->row);
}
