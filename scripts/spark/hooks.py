"""Instruments a few Catalyst classes as they load, with the Javassist that ships in Spark.

The hooks honour [NOT] MATERIALIZED, pin the clock, and log rules and CTE decisions. Planning is otherwise untouched.
"""

CATALYST = "org.apache.spark.sql.catalyst"
STATE = f"{CATALYST}.OracleState"
NOW = "2100-01-01T00:00:00Z"

STATE_FIELDS = (
    "java.util.Map names = new java.util.concurrent.ConcurrentHashMap();",
    "java.util.Map inline = new java.util.HashMap();",
    "java.util.Map decisions = new java.util.LinkedHashMap();",
    "StringBuffer trace = new StringBuffer();",
    "java.util.concurrent.atomic.AtomicBoolean tracing = new java.util.concurrent.atomic.AtomicBoolean();",
)
STATE_METHODS = (
    f'java.time.Instant now() {{ return java.time.Instant.parse("{NOW}"); }}',
    f"""scala.Option statistics(String bytes) {{
        return new scala.Some(new {CATALYST}.catalog.CatalogStatistics(
            scala.math.BigInt.apply(bytes), scala.Option.empty(), scala.collection.immutable.Map$.MODULE$.empty()));
    }}""",
)


def state_class(javassist, pool):
    """Static fields through which the hooks and Python talk."""
    state = pool.makeClass(STATE)
    for field in STATE_FIELDS:
        state.addField(javassist.CtField.make(f"public static {field}", state))
    for method in STATE_METHODS:
        state.addMethod(javassist.CtNewMethod.make(f"public static {method}", state))
    return state


def remember_cte_names(pool):
    definition = pool.get(f"{CATALYST}.plans.logical.CTERelationDef")
    alias = f"{CATALYST}.plans.logical.SubqueryAlias"
    definition.getDeclaredConstructors()[0].insertAfter(
        f"if ($1 instanceof {alias}) {STATE}.names.put(Long.valueOf($2), (({alias}) $1).alias().toLowerCase());"
    )
    return definition


def steer_and_log_inlining(pool):
    inliner = pool.get(f"{CATALYST}.optimizer.InlineCTE")
    decide = inliner.getDeclaredMethod("shouldInline")
    decide.insertBefore(
        f"""{{
        Object forced = {STATE}.inline.get({STATE}.names.get(Long.valueOf($1.id())));
        if (forced != null && !alwaysInline()) return ((Boolean) forced).booleanValue();
        }}"""
    )
    decide.insertAfter(
        f"""{{
        Long id = Long.valueOf($1.id());
        String decision = ($_ ? "inlined " : "materialized ") + $2 + " " + {STATE}.names.get(id);
        if (!alwaysInline() && !{STATE}.decisions.containsKey(id.toString()))
            {STATE}.decisions.put(id.toString(), decision);
        }}"""
    )
    return inliner


def pin_clock(javassist, pool, state):
    clock = pool.get(f"{CATALYST}.optimizer.ComputeCurrentTime$")
    converter = javassist.CodeConverter()
    real = pool.get("java.time.Instant").getMethod("now", "()Ljava/time/Instant;")
    converter.redirectMethodCall(real, state.getDeclaredMethod("now"))
    clock.instrument(converter)
    return clock


def log_rules(pool):
    logger = pool.get(f"{CATALYST}.rules.PlanChangeLogger")
    logger.getDeclaredMethod("logRule").insertBefore(
        f"""if ({STATE}.tracing.get() && !$3.fastEquals($2))
        {STATE}.trace.append("--- " + $1.substring($1.lastIndexOf(".") + 1) + "\\n" + $3.treeString());"""
    )
    return logger


def install_hooks(jvm):
    """Must run before the first session starts. Returns the class that holds the shared state."""
    pool = jvm.javassist.ClassPool.getDefault()
    state = state_class(jvm.javassist, pool)
    # Java defines a class only beside another of its package.
    neighbours = (
        (state, "TableIdentifier"),
        (remember_cte_names(pool), "plans.logical.Statistics"),
        (steer_and_log_inlining(pool), "optimizer.BuildSide"),
        (pin_clock(jvm.javassist, pool, state), "optimizer.BuildSide"),
        (log_rules(pool), "rules.RuleId"),
    )
    loader = jvm.java.lang.ClassLoader.getSystemClassLoader()
    for changed, neighbour in neighbours:
        changed.toClass(jvm.java.lang.Class.forName(f"{CATALYST}.{neighbour}", False, loader))
    return jvm.org.apache.spark.sql.catalyst.OracleState
