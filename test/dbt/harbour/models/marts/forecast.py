def model(dbt, session):
    return dbt.ref("best_days")
