// An intersection shader has one variable for its attributes.
// only: spirv
// shaders: lib
// model: 6.3
// args: -fspv-target-env=vulkan1.2

struct Near { float depth; };
struct Far { uint layer; };

[shader("intersection")]
void probe() {
    ReportHit(1, 0, (Near)0);
    ReportHit(2, 0, (Near)1);
    ReportHit(3, 0, (Far)1); // error: only one type of attributes
}
