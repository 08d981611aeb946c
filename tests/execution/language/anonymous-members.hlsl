// A nested struct with no name is a member. Its own members are named as the owner's.
// in: 10 11 12 13 14 20 21 22 23 24
// out: 20 24 21 23 43 7 9

struct Particle {
    uint id;
    struct {
        uint x;
        struct { uint y, z; };
    };
    uint age;
    uint sum() { return x + y; }
};

struct Spark : Particle { uint heat; };
template <typename T> struct Wrapped { struct { T held; }; T get() { return held; } };

StructuredBuffer<Particle> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    Particle particle = In[1];
    Out[0] = sizeof(Particle);
    Out[1] = particle.age;
    Out[2] = particle.x;
    Out[3] = In[1].z;
    Out[4] = particle.sum();
    Spark spark = (Spark)0;
    spark.y = 7;
    Out[5] = spark.sum();
    Wrapped<uint> wrapped = { 9 };
    Out[6] = wrapped.get();
}
