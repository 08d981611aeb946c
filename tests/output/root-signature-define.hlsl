// -rootsig-define takes the root signature from a macro, here in version 1.0.
// only: dxil
// args: -rootsig-define LAYOUT -force-rootsig-ver rootsig_1_0
// part RTS0: 1 1 24 0 44 0  4 0 36  2 0

#define LAYOUT "UAV(u2)"

RWByteAddressBuffer Out : register(u2);

[numthreads(1, 1, 1)]
void main() {
    Out.Store(0, 1);
}
