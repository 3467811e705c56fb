/* Where a ball that flies along an arc first meets a mesh that spins.
 *
 * The mesh sees no parabola, so the path is followed in its frame by pieces, each an arc that
 * starts and ends on the true path. A long piece is tested with a ball that is larger by as much as
 * the piece can stray, which proves a stretch to be free or says where to look closer. Only a
 * piece that strays far less than a bullet's skin may report a contact. The pieces join without a
 * gap, so the mesh is as watertight as one that stands still. */
#pragma once

#include "index/index.h"
#include "world/pose.h"

/* `pose` is the mesh's as the arc begins, and the query's `begin` is 0. The query and the contact
 * are in the world's coordinates. The last bits of the answer depend on the query's `end`. */
bool arc_meets_spinning(const Index *index, const Pose *pose, const Movement *movement,
                        const ArcQuery *query, Tally *work, ArcContact *contact);
