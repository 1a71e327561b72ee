; What amdgcn.rs cannot say in Rust: synchronisation scopes, address spaces and immediate operands.

declare ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
declare ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
declare void @llvm.amdgcn.wave.barrier()
declare void @llvm.amdgcn.s.sleep(i32 immarg)

; From code object version 5, the hidden kernel arguments start with three 32-bit block counts
; and three 16-bit block sizes. Each load has a constant offset: LLVM takes any other to be a
; possible read of the hostcall buffer, which HIP can give only with PCIe atomics.
define i32 @__gpuc_amdgcn_block_count(i32 %axis) alwaysinline {
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %x.field = getelementptr i8, ptr addrspace(4) %hidden, i32 0
  %x = load i32, ptr addrspace(4) %x.field, !invariant.load !0
  %y.field = getelementptr i8, ptr addrspace(4) %hidden, i32 4
  %y = load i32, ptr addrspace(4) %y.field, !invariant.load !0
  %z.field = getelementptr i8, ptr addrspace(4) %hidden, i32 8
  %z = load i32, ptr addrspace(4) %z.field, !invariant.load !0
  %is.x = icmp eq i32 %axis, 0
  %is.y = icmp eq i32 %axis, 1
  %other = select i1 %is.y, i32 %y, i32 %z
  %chosen = select i1 %is.x, i32 %x, i32 %other
  ret i32 %chosen
}

define i32 @__gpuc_amdgcn_block_size(i32 %axis) alwaysinline {
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %x.field = getelementptr i8, ptr addrspace(4) %hidden, i32 12
  %x = load i16, ptr addrspace(4) %x.field, !invariant.load !0
  %y.field = getelementptr i8, ptr addrspace(4) %hidden, i32 14
  %y = load i16, ptr addrspace(4) %y.field, !invariant.load !0
  %z.field = getelementptr i8, ptr addrspace(4) %hidden, i32 16
  %z = load i16, ptr addrspace(4) %z.field, !invariant.load !0
  %is.x = icmp eq i32 %axis, 0
  %is.y = icmp eq i32 %axis, 1
  %other = select i1 %is.y, i16 %y, i16 %z
  %chosen = select i1 %is.x, i16 %x, i16 %other
  %size = zext i16 %chosen to i32
  ret i32 %size
}

define i64 @__gpuc_amdgcn_dispatch_packet() alwaysinline {
  %packet = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
  %address = ptrtoint ptr addrspace(4) %packet to i64
  ret i64 %address
}

; Joins three fields of the hardware's registers, each read as hwreg(register, first bit, bits).
;
;            6 bits                    9 bits                         3 bits
;   gfx9     HW_ID (4): wave, SIMD     HW_ID: CU, array, engine       from gfx940, XCC_ID (20)
;   later    HW_ID1 (23): wave         HW_ID1: SIMD, WGP, array       HW_ID1: engine
define i32 @__gpuc_amdgcn_warp_slot() alwaysinline {
  %fields = call { i32, i32, i32 } asm sideeffect ".if .amdgcn.gfx_generation_number == 9
    s_getreg_b32 $0, hwreg(4, 0, 6)
    s_getreg_b32 $1, hwreg(4, 8, 8)
    .if .amdgcn.gfx_generation_minor >= 4
      s_getreg_b32 $2, hwreg(20, 0, 3)
    .else
      s_mov_b32 $2, 0
    .endif
  .else
    s_getreg_b32 $0, hwreg(23, 0, 5)
    s_getreg_b32 $1, hwreg(23, 8, 9)
    s_getreg_b32 $2, hwreg(23, 18, 3)
  .endif", "=s,=s,=s"() nounwind
  %low = extractvalue { i32, i32, i32 } %fields, 0
  %middle = extractvalue { i32, i32, i32 } %fields, 1
  %high = extractvalue { i32, i32, i32 } %fields, 2
  %middle.placed = shl i32 %middle, 6
  %high.placed = shl i32 %high, 15
  %lower = or i32 %low, %middle.placed
  %slot = or i32 %lower, %high.placed
  ret i32 %slot
}

define void @__gpuc_amdgcn_sync() alwaysinline {
  fence syncscope("wavefront") release
  call void @llvm.amdgcn.wave.barrier()
  fence syncscope("wavefront") acquire
  ret void
}

define void @__gpuc_amdgcn_sleep() alwaysinline {
  call void @llvm.amdgcn.s.sleep(i32 8)
  ret void
}

; On gfx90a and gfx942 a release writes the L2 cache back and must wait for that, but LLVM 22.1 drops
; the wait if no store is in flight. The assembler tests the chip, so that this bitcode serves all.
define void @__gpuc_amdgcn_await_write_back() alwaysinline {
  call void asm sideeffect ".if .amdgcn.gfx_generation_number == 9\0As_waitcnt vmcnt(0)\0A.endif", "~{memory}"() nounwind
  ret void
}

define void @__gpuc_amdgcn_fence() alwaysinline {
  fence syncscope("agent") acq_rel
  call void @__gpuc_amdgcn_await_write_back()
  ret void
}

define void @__gpuc_amdgcn_fence_sequential() alwaysinline {
  fence syncscope("agent") seq_cst
  call void @__gpuc_amdgcn_await_write_back()
  ret void
}

define i32 @__gpuc_amdgcn_load32(ptr %word) alwaysinline {
  %value = load atomic i32, ptr %word syncscope("agent") monotonic, align 4
  ret i32 %value
}

define i32 @__gpuc_amdgcn_acquire32(ptr %word) alwaysinline {
  %value = load atomic i32, ptr %word syncscope("agent") acquire, align 4
  ret i32 %value
}

define void @__gpuc_amdgcn_store32(ptr %word, i32 %value) alwaysinline {
  store atomic i32 %value, ptr %word syncscope("agent") monotonic, align 4
  ret void
}

define i32 @__gpuc_amdgcn_cas32(ptr %word, i32 %expected, i32 %new) alwaysinline {
  %global = addrspacecast ptr %word to ptr addrspace(1)
  %pair = cmpxchg ptr addrspace(1) %global, i32 %expected, i32 %new syncscope("agent") monotonic monotonic
  %old = extractvalue { i32, i1 } %pair, 0
  ret i32 %old
}

; %operation is an `Rmw`, and always a constant.
define i32 @__gpuc_amdgcn_rmw32(ptr %word, i32 %operation, i32 %operand) alwaysinline {
  %global = addrspacecast ptr %word to ptr addrspace(1)
  switch i32 %operation, label %add [i32 1, label %and  i32 2, label %or  i32 3, label %xchg  i32 4, label %umax]
add:
  %old.add = atomicrmw add ptr addrspace(1) %global, i32 %operand syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0
  ret i32 %old.add
and:
  %old.and = atomicrmw and ptr addrspace(1) %global, i32 %operand syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0
  ret i32 %old.and
or:
  %old.or = atomicrmw or ptr addrspace(1) %global, i32 %operand syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0
  ret i32 %old.or
xchg:
  %old.xchg = atomicrmw xchg ptr addrspace(1) %global, i32 %operand syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0
  ret i32 %old.xchg
umax:
  %old.umax = atomicrmw umax ptr addrspace(1) %global, i32 %operand syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0
  ret i32 %old.umax
}

define i64 @__gpuc_amdgcn_load64(ptr %word) alwaysinline {
  %value = load atomic i64, ptr %word syncscope("agent") monotonic, align 8
  ret i64 %value
}

define i64 @__gpuc_amdgcn_acquire64(ptr %word) alwaysinline {
  %value = load atomic i64, ptr %word syncscope("agent") acquire, align 8
  ret i64 %value
}

define void @__gpuc_amdgcn_store64(ptr %word, i64 %value) alwaysinline {
  store atomic i64 %value, ptr %word syncscope("agent") monotonic, align 8
  ret void
}

define i64 @__gpuc_amdgcn_cas64(ptr %word, i64 %expected, i64 %new) alwaysinline {
  %global = addrspacecast ptr %word to ptr addrspace(1)
  %pair = cmpxchg ptr addrspace(1) %global, i64 %expected, i64 %new syncscope("agent") monotonic monotonic
  %old = extractvalue { i64, i1 } %pair, 0
  ret i64 %old
}

; %operation is an `Rmw`, and always a constant.
define i64 @__gpuc_amdgcn_rmw64(ptr %word, i32 %operation, i64 %operand) alwaysinline {
  %global = addrspacecast ptr %word to ptr addrspace(1)
  switch i32 %operation, label %add [i32 1, label %and  i32 2, label %or  i32 3, label %xchg  i32 4, label %umax]
add:
  %old.add = atomicrmw add ptr addrspace(1) %global, i64 %operand syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0
  ret i64 %old.add
and:
  %old.and = atomicrmw and ptr addrspace(1) %global, i64 %operand syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0
  ret i64 %old.and
or:
  %old.or = atomicrmw or ptr addrspace(1) %global, i64 %operand syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0
  ret i64 %old.or
xchg:
  %old.xchg = atomicrmw xchg ptr addrspace(1) %global, i64 %operand syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0
  ret i64 %old.xchg
umax:
  %old.umax = atomicrmw umax ptr addrspace(1) %global, i64 %operand syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0
  ret i64 %old.umax
}

; The hint also hides which object the pointer is in, and `freeze` fixes the bytes outside it.
define i64 @__gpuc_amdgcn_load_word(ptr %word) alwaysinline {
  %hidden = call ptr asm "// sim.overread $0;", "=v,0"(ptr %word) nounwind willreturn memory(none)
  %loaded = load i64, ptr %hidden, align 8
  %value = freeze i64 %loaded
  ret i64 %value
}

; The hints of hints.rs.
define i64 @__gpuc_amdgcn_start_block(i64 %address, i64 %bytes) alwaysinline {
  %seen = call i64 asm sideeffect "// sim.allocate $0, $2;", "=v,0,v,~{memory}"(i64 %address, i64 %bytes) nounwind
  ret i64 %seen
}

define i64 @__gpuc_amdgcn_find_block(i64 %address) alwaysinline {
  %own = call i64 asm sideeffect "// sim.resolve $0;", "=v,0,~{memory}"(i64 %address) nounwind
  ret i64 %own
}

define i64 @__gpuc_amdgcn_end_block(i64 %address) alwaysinline {
  %own = call i64 asm sideeffect "// sim.free $0;", "=v,0,~{memory}"(i64 %address) nounwind
  ret i64 %own
}

define void @__gpuc_amdgcn_define(i64 %address, i64 %bytes) alwaysinline {
  call void asm sideeffect "// sim.define $0, $1;", "v,v,~{memory}"(i64 %address, i64 %bytes) nounwind
  ret void
}

define void @__gpuc_amdgcn_output(ptr %address, i64 %bytes) alwaysinline {
  call void asm sideeffect "// sim.output $0, $1;", "v,v,~{memory}"(ptr %address, i64 %bytes) nounwind
  ret void
}

define void @__gpuc_amdgcn_output_word(i64 %value) alwaysinline {
  call void asm sideeffect "// sim.output.b64 $0;", "v"(i64 %value) nounwind memory(inaccessiblemem: readwrite)
  ret void
}

!0 = !{}
