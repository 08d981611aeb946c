// Bit fields in a byte-address buffer fill each word from its lowest bit.
// in: 0xabcdef12 9
// out: 0x12 -17 0xffffabcd 9 0xabcd0512 9

ByteAddressBuffer In : register(t0);
RWByteAddressBuffer Out : register(u0);

struct Command { int code : 8; int delta : 8; int target : 16; uint argument; };

[numthreads(1, 1, 1)]
void main() {
    Command command = In.Load<Command>(0);
    Out.Store4(0, uint4(command.code, command.delta, command.target, command.argument));
    command.delta = 5;
    Out.Store<Command>(16, command);
}
