"""The host's code: it moves the variables, changes them, and starts compute constructs."""

from collections.abc import Callable
from dataclasses import replace

from compute import Construct, closure_call
from expressions import change
from frame import Frame, Variable
from idioms import idiom
from places import Region, Scope, Use, keeping
from routes import Call, address
from text import Lines, braced, pragma
from variables import declare_scalar


def compute(frame: Frame) -> Lines:
    frame.regions -= 1
    if frame.dice.is_cxx and frame.dice.wants("closures", 0.1):
        return closure_call(frame)
    return Construct(frame).write() + [f"{each}++;" for each in frame.bystanders]


def host_change(frame: Frame) -> Lines:
    dice = frame.dice
    variable = dice.choice(frame.variables)
    place = frame.some_of(variable.mapped or variable.whole)
    if place.use != Use.OWN:
        return []
    code: Lines = dice.optional(change(dice, Scope(Region("host", 0), (place,))), [])
    if not variable.mapped:
        return frame.wait_for([variable]) + code
    lines = frame.directive([variable], f"update self({variable.section(place)})")
    lines += frame.wait_for([variable]) + code
    return lines + frame.directive([variable], f"update device({variable.section(place)})")


def data_region(frame: Frame) -> Lines:
    dice = frame.dice
    absent = [each for each in frame.variables if not each.mapped and each.may_be_listed]
    if not absent:
        return steps(frame)
    variable = absent[0] if dice.chance(0.4) else dice.choice(absent)
    place = frame.some_of(variable.whole)
    section = variable.section(place)
    kind = dice.choice(["copy", "copy", "copyin", "copyout", "create"])
    is_structured = not place.spans or dice.chance(0.6)
    comes_in, goes_out = kind in ("copy", "copyin"), kind in ("copy", "copyout")
    is_constant = kind == "copyin" and variable is not frame.variables[0] and dice.chance(0.5)

    lines = frame.wait_for([variable])
    if not is_structured:
        lines += frame.directive([variable],
                                 f"enter data {'copyin' if comes_in else 'create'}({section})")
    variable.mapped = place.used(Use.READ) if is_constant else place
    body = [] if comes_in else frame.directive([variable], f"update device({section})")
    body += data_region(frame) if dice.chance(0.6) else steps(frame)
    if not goes_out and not is_constant:
        body += frame.directive([variable], f"update self({section})")
    if is_structured:
        lines += [pragma(f"data {kind}({section})"), *braced("", body + frame.wait_for([variable]))]
    else:
        lines += body + frame.directive(
            [variable], f"exit data {'copyout' if goes_out else 'delete'}({section})")
    variable.mapped = None
    return lines


def settled(frame: Frame) -> Lines:
    """Steps that leave nothing on a queue."""
    return steps(frame) + frame.wait_for(frame.variables)


def repeated(frame: Frame) -> Lines:
    before, turn = frame.wait_for(frame.variables), frame.dice.name("turn")
    return before + braced(f"for (int {turn} = 0; {turn} < 2; {turn}++)", settled(frame))


def as_parameter(callee: Frame, variable: Variable) -> Variable:
    dice, whole = callee.dice, variable.whole
    name, is_restrict = dice.name("x"), bool(whole.spans) and dice.chance(0.35)
    if whole.spans:
        element = callee.call.generic(dice, whole.row or whole.type.name)
        callee.call.add(f"{element} *{'__restrict ' * is_restrict}{name}",
                        address(dice, whole, "0"))
    else:
        callee.call.add(f"{whole.type.name} &{name}", whole.name)
    seen = replace(whole, name=name, decays=True, operand="",
                   global_name=whole.global_name * (bool(whole.spans) and not is_restrict))
    result = Variable(seen, has_bounds=False, is_pointer=bool(whole.spans), argument=whole,
                      is_restrict=is_restrict)
    if whole.spans:
        result.whole = replace(seen, operand=result.section(seen))
    if variable.mapped:
        is_whole = variable.mapped.spans == whole.spans
        result.mapped = replace(result.whole, spans=variable.mapped.spans, use=variable.mapped.use,
                                operand=result.whole.operand * is_whole)
    return result


def procedure(frame: Frame) -> Lines:
    """Moves the next steps to a function, which takes the arrays as pointers."""
    dice = frame.dice
    passed = [each for each in frame.variables
              if each.whole.spans or dice.is_cxx and not each.holder and dice.chance(0.5)]
    before, outer_locals = frame.wait_for(frame.variables), dice.locals
    dice.locals = []
    callee = replace(frame, variables=[], call=Call(), bystanders=[])
    callee.variables = [as_parameter(callee, each) for each in passed]
    scalar, ending = declare_scalar(dice)
    callee.variables.append(scalar)
    body = settled(callee) + ending
    name = dice.global_name("procedure")
    if callee.call.deduced:
        dice.globals.append(f"template <class {', class '.join(callee.call.deduced)}>")
    dice.globals += braced(f"static void {name}({', '.join(callee.call.parameters)})",
                           dice.locals + body)
    dice.locals, frame.regions = outer_locals, callee.regions
    return before + dice.optional([f"{name}({', '.join(callee.call.arguments)});"], [])


def openmp_private(frame: Frame) -> Lines:
    """Host threads assign to their own copies of a scalar."""
    scalars = [each for each in frame.variables if each.whole.operand and not each.whole.spans]
    if not scalars:
        return []
    variable = frame.dice.choice(scalars)
    place = variable.whole
    code = [f"#pragma omp parallel {frame.dice.choice(['', 'first'])}private({place.name}) "
            "num_threads(2)", *braced("", [f"{place.name} = 1;"])]
    return frame.wait_for([variable]) + frame.dice.optional(keeping([place], code), [])


def openmp_team(frame: Frame) -> Lines:
    """Two threads run steps: in turn, or at once with half of the variables each."""
    dice, before = frame.dice, frame.wait_for(frame.variables)
    is_divided = len(frame.variables) > 1 and dice.chance(0.5)
    body: Lines = []
    for thread in range(2):
        mine = frame.variables[thread::2] if is_divided else frame.variables
        code = braced("", settled(replace(frame, regions=1, variables=mine, is_in_openmp=True,
                                          bystanders=[])))
        if is_divided:
            body += ["#pragma omp section", *code]
        elif dice.chance(0.5):
            body += ["#pragma omp single", *code]
        else:
            body += ["#pragma omp master", *code, "#pragma omp barrier"]
    frame.regions -= 1
    return [*before, f"#pragma omp parallel{' sections' * is_divided} num_threads(2)",
            *braced("", body)]


def steps(frame: Frame) -> Lines:
    dice = frame.dice
    openmp = dice.likes("openmp") * (dice.is_extended and not frame.is_in_openmp)
    is_callee = bool(frame.call.parameters)
    odds: dict[Callable[[Frame], Lines], float] = {
        compute: 6, data_region: 3.5 - dice.likes("inference") / 2, repeated: 0.4, host_change: 1.5,
        procedure: dice.likes("procedures") * (0.1 if is_callee else 1.5),
        openmp_team: 0.5 * openmp, openmp_private: 0.3 * openmp,
        idiom: 0.4 * dice.likes("idioms") * (not frame.is_in_openmp)}
    lines: Lines = []
    while frame.regions > 0:
        step = dice.weighted(odds)
        lines += step(frame)
        if step is compute and dice.chance(0.3):
            lines += (openmp_private if openmp and dice.chance(0.7) else host_change)(frame)
        if dice.chance(0.15):
            break
    return lines
