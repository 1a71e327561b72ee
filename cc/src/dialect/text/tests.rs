use gpuc_proto::symbols::LAUNCH;

fn rewritten(text: &str) -> String {
    String::from_utf8(super::rewrite(text.as_bytes()).text).unwrap()
}

/// `@` marks where the text must gain the attribute that makes a function the preferred one.
#[track_caller]
fn assert_prefers(marked: &str) {
    let expected = marked.replace('@', "__GPUC_PREFERRED ");
    assert_eq!(rewritten(&marked.replace('@', "")), expected);
}

#[test]
fn a_launch_becomes_a_call_and_a_marker() {
    for (launch, expected) in [
        ("k<<<1, 2>>>(a, f(b));", "k(a, f(b)), L(1, 2);"),
        (
            "k<int><<<n > 1, v<int>>>>();",
            "k<int>(), L(n > 1, v<int>);",
        ),
        ("k << <g, (a >> b) >> > (x);", "k  (x), L(g, (a >> b) );"),
        ("k<<<g,\r\nb>>>(\r\nx);", "k(\r\nx), L(g,\r\nb);"),
        ("#define ON(g) <<<g, 1>>>\n(", "#define ON(g) , L(g, 1)\n("),
    ] {
        assert_eq!(rewritten(launch), expected.replace('L', LAUNCH));
    }
}

#[test]
fn comments_literals_and_operators_are_left_alone() {
    for text in [
        "// k<<<1, 1>>>(); \\\r\n extern __shared__ int a[];",
        "/* k<<<1, 1>>>(); */ f(\"\\\" k<<<1, 1>>>()\", '\"', 1'000);",
        "auto text = R\"x()\" \n k<<<1, 1>>>(); )x\";",
        "friend S &operator<<<A<B<T>>>(S &, T);",
        "[[gnu::__noinline__]] __attribute__((cold, __noinline__)) void f() throw();",
        "extern int a; __shared__ int b;\n#define E extern\n__shared__ int c;",
        "k<<<1, 1; /* never closed",
    ] {
        assert_eq!(rewritten(text), text);
    }
}

#[test]
fn extern_shared_is_found_in_any_order_and_through_a_macro() {
    for text in [
        "extern @ float a[];",
        "@ __align__(16) extern volatile float a[];",
        "#error don't\n#define DYNAMIC(T) extern \\\r\n @ T a[]\n",
    ] {
        let expected = text.replace('@', "__GPUC_SHARED");
        assert_eq!(rewritten(&text.replace('@', "__shared__")), expected);
    }
    assert_eq!(
        rewritten("#define LDS __shared__\nextern LDS int a[];"),
        "#define LDS __shared__\nextern __GPUC_SHARED int a[];"
    );
}

#[test]
fn a_device_function_with_a_twin_on_the_host_is_preferred() {
    assert_prefers("__host__ int f(int a) {} @__device__ int f(int b = 1) {}");
    assert_prefers("namespace n { int f(void); } namespace n { inline @__device__ int f(); }");
    assert_prefers("#define D __device__ inline\nint f(const T &); @D int f(const T &t);");
    assert_prefers("struct S { S(); @__device__ S(); }; S::S() {} @__device__ S::S() {}");
}

#[test]
fn other_overloads_keep_their_meaning() {
    assert_prefers("int f(long a); __device__ int f(int a);");
    assert_prefers("int f(const A); __device__ int f(const B);");
    assert_prefers("struct A { int f(); }; struct B { __device__ int f(); };");
    assert_prefers("struct S { __device__ int f(); int f() const; }; int S::f() {}");
    assert_prefers("__host__ __device__ int f(); int f() {}");
    assert_prefers("__device__ int f(); void g() { return f(); }");
}

#[test]
fn a_registers_percent_sign_is_doubled_only_where_clang_looks_for_operands() {
    for marked in [
        r#"asm volatile("mov.u32 %0, @%laneid; add %[a], %%smid, %n1;" : "=r"(x) : "r"(y %z));"#,
        r#"__asm__("mov %0, @%" "tid.x;" ::: "memory");"#,
        r#"asm("mov.u32 q, %clock;"); printf("%d", a ? b : c);"#,
    ] {
        let expected = marked.replace('@', "%");
        assert_eq!(rewritten(&marked.replace('@', "")), expected);
    }
}

#[test]
fn a_lambda_loses_its_qualifiers_and_a_function_keeps_them() {
    let blank = " ".repeat("__device__".len());
    for lambda in ["[=] @ (int) {}", "[&x = a[0]] @ {}", "#define L [] @\n"] {
        let text = lambda.replace('@', "__device__");
        assert_eq!(rewritten(&text), lambda.replace('@', &blank));
    }
    let function = "[[nodiscard]] __device__ int f();";
    assert_eq!(rewritten(function), function);
}

#[test]
fn only_the_users_files_can_make_a_source_depend_on_its_side() {
    let depends = |file: &str| {
        let text = format!(
            "# 1 \"a.cu\"\n# 1 \"{file}\" 1 3\n#if __CUDA_ARCH__\n#endif\n# 2 \"a.cu\" 2\n"
        );
        super::rewrite(text.as_bytes()).depends_on_side
    };
    assert!(depends("/usr/include/Random123/philox.h"));
    assert!(!depends("/opt/gpuc/include/gpuc-libc++/__config"));
}
