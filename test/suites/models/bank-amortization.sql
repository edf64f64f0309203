-- Scheduled balances from the annuity formula, against what was paid.
with terms as (
    select
        loan_id,
        principal,
        funded_on,
        term_months,
        annual_rate / 12 as monthly_rate
    from bank.loans
    where annual_rate > 0
        and grade rlike '^[A-C]'
),

payments as (
    select
        *,
        principal * monthly_rate / (1 - power(1 + monthly_rate, -term_months)) as payment
    from terms
),

schedule as (
    select
        loan_id,
        n + 1 as number,
        add_months(funded_on, n + 1) as due_on,
        payment,
        principal * power(1 + monthly_rate, period) - payment * (power(1 + monthly_rate, period) - 1) / monthly_rate as balance
    from payments
    lateral view posexplode(sequence(1, term_months)) p as n, period
),

compared as (
    select
        coalesce(s.loan_id, i.loan_id) as loan_id,
        s.due_on,
        cast(s.payment as decimal(12, 2)) as scheduled,
        i.amount_due,
        i.amount_paid,
        s.balance,
        s.loan_id is null as unexpected,
        i.loan_id is null as missing
    from schedule s
    full outer join bank.installments i on i.loan_id = s.loan_id
        and i.number = s.number
)

select
    loan_id,
    count_if(unexpected) as unexpected_rows,
    count_if(missing and due_on < current_date()) as missing_rows,
    max(abs(scheduled - amount_due)) as largest_gap,
    sum(amount_paid) as paid,
    min(balance) filter (where due_on <= current_date()) as expected_balance
from compared
group by loan_id
having largest_gap > 0.01 or missing_rows > 0
