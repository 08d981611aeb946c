//! Modules that are built, written, read back and printed.

use hlslc_bitcode::{
    AtomicOp, Attribute, AttributeTarget, BinaryOp, Body, GlobalVariable, Linkage, Module, Operation, ParsedModule,
    Predicate, Type,
};

fn counting_loop() -> Vec<u8> {
    let mut module = Module::new("dxil-ms-dx", "e");
    let (array, pointer) = (module.array_type(Type::I32, 2), module.pointer_type(Type::I32, 3));
    let initializer = Some(module.data(array, vec![7, u32::MAX.into()]));
    let table = module.add_variable(GlobalVariable {
        name: "table".into(),
        value_type: array,
        address_space: 3,
        constant: false,
        initializer,
        linkage: Linkage::Internal,
        alignment: 4,
    });
    let signature = module.function_type(Type::VOID, &[]);
    let attributes = module.attributes(&[(AttributeTarget::Function, &[Attribute::NoUnwind])]);
    let function = module.declare("main".into(), signature, Linkage::External, attributes);
    let [zero, one] = [0, 1].map(|bits| module.scalar(Type::I32, bits));

    let mut body = Body::new(&[]);
    let (entry, done, head) = (body.current_block(), body.new_block(), body.new_block());
    body.jump(head);
    body.start_block(head);
    let (counter, phi) = body.phi(Type::I32);
    let slot = body.element_address(&module, pointer, true, &[table, zero, counter]);
    let old = body.atomic(AtomicOp::Add, Type::I32, slot, one);
    let next = body.binary(BinaryOp::Add, Type::I32, counter, one, false);
    body.add_incoming(phi, zero, entry);
    body.add_incoming(phi, next, head);
    let again = body.compare(Predicate::UnsignedLess, next, old, false);
    body.branch(again, head, done);
    body.attach(module.metadata_kind("llvm.loop"), module.metadata_identity(&[]));
    body.start_block(done);
    body.return_value(None);
    module.define(function, body);

    let operands = [module.metadata_string("hello"), module.metadata_scalar(Type::I8, 0xff)];
    let node = module.metadata_node(&operands);
    module.add_named_metadata("greeting", &[node]);
    module.write()
}

const COUNTING_LOOP: &str = r#"target datalayout = "e"
target triple = "dxil-ms-dx"


@table = internal addrspace(3) global [2 x i32] [i32 7, i32 -1], align 4

; Function Attrs: nounwind
define void @main() #0 {
  br label %1

; <label>:1
  %2 = phi i32 [ 0, %0 ], [ %5, %1 ]
  %3 = getelementptr inbounds [2 x i32], [2 x i32] addrspace(3)* @table, i32 0, i32 %2
  %4 = atomicrmw add i32 addrspace(3)* %3, i32 1 seq_cst
  %5 = add i32 %2, 1
  %6 = icmp ult i32 %5, %4
  br i1 %6, label %1, label %7, !llvm.loop !1

; <label>:7
  ret void
}

attributes #0 = { nounwind }

!greeting = !{!0}

!0 = !{!"hello", i8 -1}
!1 = distinct !{!1}
"#;

#[test]
fn a_module_prints_as_it_was_built() {
    let module = ParsedModule::read(&counting_loop()).unwrap();
    assert_eq!(module.assembly(&|_, _| None).unwrap(), COUNTING_LOOP);
}

#[test]
fn metadata_can_be_walked_past_its_end() {
    let module = ParsedModule::read(&counting_loop()).unwrap();
    let node = module.named_metadata("greeting").next().unwrap();
    assert_eq!((node.at(0).text(), node.at(1).integer()), (Some("hello"), Some(-1)));
    assert!(node.at(2).at(0).is_null());
}

#[test]
fn damage_is_refused_or_printed_but_never_panics() {
    let bytes = counting_loop();
    let print = |bytes: &[u8]| ParsedModule::read(bytes)?.assembly(&|_, _| None);
    assert!((0..bytes.len() - 4).all(|length| print(&bytes[..length]).is_none()));
    let flipped = (0..8 * bytes.len()).map(|bit| {
        let mut damaged = bytes.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        print(&damaged)
    });
    assert!(flipped.filter(|text| text.as_deref() != Some(COUNTING_LOOP)).count() > 4 * bytes.len());
}

#[test]
fn a_body_reads_back_as_instructions() {
    let module = ParsedModule::read(&counting_loop()).unwrap();
    let (main, _) = module.symbols().find(|&(id, _)| module.name(id) == Some("main")).unwrap();
    let function = module.function(main).unwrap();
    let blocks: Vec<_> = function.blocks().collect();
    assert_eq!(Vec::from_iter(blocks.iter().map(|block| block.len())), [1, 6, 1]);
    let Operation::Phi { incoming, .. } = &blocks[1][0].operation else { panic!("the loop starts with a phi") };
    assert_eq!((function.integer(incoming[0].0), incoming[0].1), (Some(0), 0));
    assert_eq!((Some(incoming[1].0), incoming[1].1), (blocks[1][3].result, 1));
    assert_eq!(function.pointee(blocks[1][1].result.unwrap()), Some((Type::I32, 3)));
}
