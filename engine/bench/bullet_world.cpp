extern "C" {
#include "bench/bullet_world.h"
}

#include <btBulletCollisionCommon.h>

#include <memory>

struct BulletWorld {
    btTriangleMesh mesh;
    std::unique_ptr<btBvhTriangleMeshShape> shape;
    btCollisionObject object;
};

namespace {

btVector3 vector_at(const float *xyz) {
    return btVector3(xyz[0], xyz[1], xyz[2]);
}

struct FirstHit : btCollisionWorld::ClosestConvexResultCallback {
    using ClosestConvexResultCallback::ClosestConvexResultCallback;
    int triangle = 0;

    btScalar addSingleResult(btCollisionWorld::LocalConvexResult &result, bool in_world) override {
        triangle = result.m_localShapeInfo->m_triangleIndex;
        return ClosestConvexResultCallback::addSingleResult(result, in_world);
    }
};

} // namespace

BulletWorld *bullet_world_new(const float *corners, size_t triangles) {
    auto *world = new BulletWorld;
    for (const float *at = corners; at < corners + 9 * triangles; at += 9)
        world->mesh.addTriangle(vector_at(at), vector_at(at + 3), vector_at(at + 6));

    // Its compressed tree is the faster one, but numbers only so many triangles.
    bool compressed = triangles < (1 << 21);
    world->shape = std::make_unique<btBvhTriangleMeshShape>(&world->mesh, compressed);
    world->shape->setMargin(0);
    world->object.setCollisionShape(world->shape.get());
    return world;
}

void bullet_world_free(BulletWorld *world) {
    delete world;
}

// This asks the one object directly, which spares Bullet its broad phase.
float bullet_world_sweep(const BulletWorld *world, const float from[3], const float move[3],
                         float radius, float normal[3], unsigned *triangle) {
    btSphereShape sphere(radius);
    btTransform start(btMatrix3x3::getIdentity(), vector_at(from));
    btTransform end(btMatrix3x3::getIdentity(), vector_at(from) + vector_at(move));
    FirstHit first(start.getOrigin(), end.getOrigin());
    btCollisionWorld::objectQuerySingle(&sphere, start, end,
                                        const_cast<btCollisionObject *>(&world->object),
                                        world->shape.get(), btTransform::getIdentity(), first, 0);
    if (!first.hasHit()) return -1;
    for (int axis = 0; axis < 3; axis++) normal[axis] = first.m_hitNormalWorld[axis];
    *triangle = static_cast<unsigned>(first.triangle);
    return first.m_closestHitFraction;
}
